import { grow, type Rect } from '../image/rect.js';
import { bytesOf, type Canvas, distance } from './colour.js';
import { Runs } from './runs.js';

/** Steps this small are a gradient, a shadow or compression noise, not an edge. */
const FLAT = 3;
const SMALLEST = 9;

function addFlatRuns(runs: Runs, { width, colours }: Canvas, y: number, flat: number): void {
  const row = y * width;
  const end = row + width;
  let lastEnd = -1;
  for (let at = row; at < end; ) {
    const start = at++;
    const colour = colours[start];
    for (let last = colour; at < end; at++) {
      if (colours[at] === last) continue;
      last = colours[at];
      if (distance(last, colour) > flat) break;
    }
    if (at - start < 2) continue;
    const run = runs.add(start - row, at - row, y);
    if (lastEnd === start && distance(colours[start - 1], colour) <= flat) runs.join(run - 1, run);
    lastEnd = at;
  }
}

function flatRuns(canvas: Canvas, flat: number): Runs {
  const { width, height, colours } = canvas;
  const runs = new Runs();
  const bytes = bytesOf(canvas);
  const stride = 4 * width;
  for (let row = 0, above = 0; row < height; row++) {
    const first = runs.count;
    const start = row * stride;
    // Much of a screen repeats the row above, which is far quicker to find than its runs are.
    if (row > 0 && bytes.compare(bytes, start - stride, start, start, start + stride) === 0)
      for (let run = above; run < first; run++) runs.add(runs.x1[run], runs.x2[run], row);
    else addFlatRuns(runs, canvas, row, flat);
    above = first;
  }
  const { x1, x2, y } = runs;
  runs.connect((above, below) => {
    const x = Math.max(x1[above], x1[below]);
    const at = y[above] * width + x;
    return x < Math.min(x2[above], x2[below]) && distance(colours[at], colours[at + width]) <= flat;
  });
  return runs;
}

/** A region row by row: where each row starts and ends, and how many pixels between belong to the region. */
export interface Outline extends Rect {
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

/** Most regions are specks inside letters. */
function isWorthTracing({ x1, x2, y }: Runs, next: Int32Array, root: number, canvas: Canvas): boolean {
  let last = root;
  let widest = x2[root] - x1[root];
  for (; next[last] !== 0; last = next[last]) widest = Math.max(widest, x2[last] - x1[last]);
  return widest >= 4 && y[last] - y[root] + 1 >= Math.min(SMALLEST, canvas.height);
}

interface FlatRegions {
  runs: Runs;
  /** The regions of some size, by their first run. */
  outlines: Map<number, Outline>;
}

/** The connected areas whose colour steps by no more than `flat`. */
export function findFlatRegions(canvas: Canvas, flat: number): FlatRegions {
  const runs = flatRuns(canvas, flat);
  const next = runs.chains();
  const outlines = new Map<number, Outline>();
  for (let run = 0; run < runs.count; run++) {
    if (runs.root(run) === run && isWorthTracing(runs, next, run, canvas))
      outlines.set(run, outlineOf(runs, next, run));
  }
  return { runs, outlines };
}

const known = new WeakMap<Canvas, FlatRegions>();

/** The areas that look even. Reading and layout both start from them. */
export function evenRegionsOf(canvas: Canvas): FlatRegions {
  const regions = known.get(canvas) ?? findFlatRegions(canvas, FLAT);
  known.set(canvas, regions);
  return regions;
}
