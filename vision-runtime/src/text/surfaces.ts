import { areaOf, heightOf, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distance } from './colour.js';
import { Runs } from './runs.js';

/** Steps this small are a gradient, a shadow or compression noise, not an edge. */
const FLAT = 3;
/** No letter is this large, so a flat region that is must lie behind the text. */
const LARGER_THAN_LETTERS = 260;

/** A flat area that text can stand on: a page, a pane, a button, a highlight. */
export interface Surface extends Rect {
  /** It fills its box to the corners, so everything inside the box stands on it. */
  square: boolean;
}

export interface Surfaces {
  runs: Runs;
  /** For each run, its index in `surfaces` plus one; zero for a run that is part of a letter or an icon. */
  owner: Int32Array;
  surfaces: Surface[];
}

function flatRuns({ width, height, colours }: Canvas): Runs {
  const runs = new Runs();
  for (let y = 0; y < height; y++) {
    const row = y * width;
    const end = row + width;
    let lastEnd = -1;
    for (let at = row; at < end; ) {
      const start = at++;
      const colour = colours[start];
      for (let last = colour; at < end; at++) {
        if (colours[at] === last) continue;
        last = colours[at];
        if (distance(last, colour) > FLAT) break;
      }
      if (at - start < 2) continue;
      const run = runs.add(start - row, at - row, y);
      if (lastEnd === start && distance(colours[start - 1], colour) <= FLAT) runs.join(run - 1, run);
      lastEnd = at;
    }
  }
  const { x1, x2, y } = runs;
  runs.connect((above, below) => {
    const x = Math.max(x1[above], x1[below]);
    const at = y[above] * width + x;
    return x < Math.min(x2[above], x2[below]) && distance(colours[at], colours[at + width]) <= FLAT;
  });
  return runs;
}

/** Tells a surface from the flat inside of a bold letter, by its size or by its closed, boxy outline. */
function asSurface(runs: Runs, next: Int32Array, root: number, canvas: Canvas): Surface | undefined {
  const { x1, x2, y } = runs;
  const box = { x1: x1[root], y1: y[root], x2: x2[root], y2: y[root] + 1 };
  let [area, outline, rowArea, rowStart, topSpan, topArea, bottomSpan, bottomArea] = [0, 0, 0, x1[root], 0, 0, 0, 0];
  let run = root;
  do {
    rowArea += x2[run] - x1[run];
    box.x1 = Math.min(box.x1, x1[run]);
    box.x2 = Math.max(box.x2, x2[run]);
    box.y2 = y[run] + 1;
    const after = next[run];
    if (after === 0 || y[after] !== y[run]) {
      bottomSpan = x2[run] - rowStart;
      bottomArea = rowArea;
      if (topSpan === 0) [topSpan, topArea] = [bottomSpan, bottomArea];
      outline += bottomSpan;
      area += rowArea;
      rowArea = 0;
      rowStart = x1[after];
    }
    run = after;
  } while (run !== 0);
  const [width, height] = [widthOf(box), heightOf(box)];
  if (height < Math.min(9, canvas.height) || width < 6) return undefined;
  const square = Math.min(topSpan, bottomSpan) >= width - 1 && Math.min(topArea, bottomArea) > 0.7 * width;
  const large = Math.max(width, height) > LARGER_THAN_LETTERS && area > 2.5 * Math.max(width, height);
  const spansPicture = (width === canvas.width || height === canvas.height) && area > 0.2 * areaOf(box);
  if (large || spansPicture) return { ...box, square: false };
  const closed = topArea >= 0.75 * topSpan && bottomArea >= 0.7 * bottomSpan && outline >= 0.72 * areaOf(box);
  const holdsSomething = area < outline - 4;
  const boxy = holdsSomething
    ? (square && area > 0.62 * outline) || (width >= 0.95 * height && area > (width > 1.5 * height ? 0.35 : 0.66) * outline)
    : width > 2 * height && width > 40;
  return closed && boxy ? { ...box, square } : undefined;
}

export function findSurfaces(canvas: Canvas): Surfaces {
  const runs = flatRuns(canvas);
  const next = runs.chains();
  const owner = new Int32Array(runs.count);
  const surfaces: Surface[] = [];
  for (let run = 0; run < runs.count; run++) {
    const root = runs.root(run);
    const surface = root === run && next[run] !== 0 && asSurface(runs, next, run, canvas);
    owner[run] = surface ? surfaces.push(surface) : owner[root];
  }
  return { runs, owner, surfaces };
}
