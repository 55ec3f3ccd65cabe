import { areaOf, grow, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distance } from '../pixels/colour.js';
import { Runs } from '../pixels/runs.js';
import { sum } from '../statistics.js';

/** Steps this small are a gradient, a shadow or compression noise, not an edge. */
const FLAT = 3;
const SMALLEST = 9;
/** No letter is this large, so a flat region that is must lie behind the text. */
export const LARGEST_LETTER = 260;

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

/** A region row by row: where each row starts and ends, and how many pixels between belong to the region. */
interface Outline extends Rect {
  lefts: number[];
  rights: number[];
  filled: number[];
  holes: Rect;
}

function outlineOf({ x1, x2, y }: Runs, next: Int32Array, root: number): Outline {
  const holes = { x1: Number.POSITIVE_INFINITY, y1: Number.POSITIVE_INFINITY, x2: 0, y2: 0 };
  const outline: Outline = { x1: x1[root], y1: y[root], x2: 0, y2: 0, lefts: [], rights: [], filled: [], holes };
  const { lefts, rights, filled } = outline;
  let run = root;
  do {
    const row = y[run] - outline.y1;
    if (row === lefts.length) {
      lefts.push(x1[run]);
      filled.push(0);
    } else if (x1[run] > rights[row]) grow(holes, { x1: rights[row], y1: y[run], x2: x1[run], y2: y[run] + 1 });
    rights[row] = x2[run];
    filled[row] += x2[run] - x1[run];
    outline.x1 = Math.min(outline.x1, x1[run]);
    outline.x2 = Math.max(outline.x2, x2[run]);
    outline.y2 = y[run] + 1;
    run = next[run];
  } while (run !== 0);
  return outline;
}

/** True if a side goes in and comes out again, as the side of an `a`, `e` or `s` does. */
function isNotched(side: number[], outward: 1 | -1): boolean {
  const reach = side.map((x) => x * outward);
  return reach.some((x, row) => Math.min(Math.max(...reach.slice(0, row)), Math.max(...reach.slice(row))) - x > 1);
}

/** The middle of a bold `o` is a clear patch of what lies around it; a badge has the thin strokes of a digit there. */
function seesThrough({ x1, y1, holes }: Outline, { width, colours }: Canvas): boolean {
  const outside = colours[Math.max(0, y1 - 1) * width + Math.max(0, x1 - 1)];
  const middle = ((holes.y1 + holes.y2) >> 1) * width + ((holes.x1 + holes.x2) >> 1);
  return (
    widthOf(holes) > 0.4 * heightOf(holes) &&
    [-width, -1, 0, 1, width].every((step) => distance(colours[middle + step], outside) < 12)
  );
}

/** Tells a surface from the flat inside of a bold letter, by its size or by its closed, boxy outline. */
function asSurface(outline: Outline, canvas: Canvas): Surface | undefined {
  const { lefts, rights, filled, holes } = outline;
  const [width, height] = [widthOf(outline), heightOf(outline)];
  if (width < 6) return undefined;
  const spans = lefts.map((left, row) => rights[row] - left);
  const [area, enclosed, longest] = [sum(filled), sum(spans), Math.max(width, height)];
  const large = longest > LARGEST_LETTER && area > 2.5 * longest;
  const spansPicture = (width === canvas.width || height === canvas.height) && area > 0.2 * areaOf(outline);
  if (large || spansPicture) return { ...padded(outline, 0), square: false };

  const ends = [0, height - 1];
  const closedBy = (share: number): boolean => ends.every((row) => filled[row] >= share * spans[row]);
  if (!closedBy(0.7) || enclosed < 0.72 * areaOf(outline)) return undefined;
  const square = ends.every((row) => spans[row] >= width - 1);
  const surface = { ...padded(outline, 0), square };
  const hollow = enclosed - area;
  if (hollow <= 4) return width > 2 * height && width > 40 ? surface : undefined;
  if (width > 1.5 * height) return area > 0.35 * enclosed ? surface : undefined;
  if (area < 0.55 * enclosed || heightOf(holes) < 0.2 * height) return undefined;
  if (square && closedBy(1)) return surface;
  const holdsLetter = heightOf(holes) > 0.35 * height && !seesThrough(outline, canvas);
  const isBadge =
    width >= 0.95 * height &&
    area > 0.62 * enclosed &&
    closedBy(1) &&
    holdsLetter &&
    !isNotched(lefts, -1) &&
    !isNotched(rights, 1);
  return isBadge || (square && height < 40) ? surface : undefined;
}

/** Most regions are specks inside letters. */
function isWorthTracing({ x1, x2, y }: Runs, next: Int32Array, root: number, canvas: Canvas): boolean {
  let [last, widest] = [root, x2[root] - x1[root]];
  for (; next[last] !== 0; last = next[last]) widest = Math.max(widest, x2[last] - x1[last]);
  return widest >= 4 && y[last] - y[root] + 1 >= Math.min(SMALLEST, canvas.height);
}

export function findSurfaces(canvas: Canvas): Surfaces {
  const runs = flatRuns(canvas);
  const next = runs.chains();
  const owner = new Int32Array(runs.count);
  const surfaces: Surface[] = [];
  for (let run = 0; run < runs.count; run++) {
    const root = runs.root(run);
    const surface =
      root === run && isWorthTracing(runs, next, run, canvas) && asSurface(outlineOf(runs, next, run), canvas);
    owner[run] = surface ? surfaces.push(surface) : owner[root];
  }
  return { runs, owner, surfaces };
}
