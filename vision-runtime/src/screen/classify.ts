import { areaOf, clipped, grow, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, cropOf, difference, hexOf } from '../pixels/colour.js';
import { type Comparison, eachChanged, isSolid, type Region } from '../pixels/compare.js';
import { leastBy } from '../statistics.js';
import type { Change } from './change.js';

const LARGEST_ELEMENT = 3e6;

function commonest(counts: Map<number, number>): [number, number] {
  return leastBy([...counts], ([, count]) => -count) ?? [0, 0];
}

const count = (counts: Map<number, number>, key: number): void => void counts.set(key, (counts.get(key) ?? 0) + 1);

/** How many edges touch a changed pixel in each picture, and in both. */
function edgesOf(
  { before, after, mask, tolerance }: Comparison,
  region: Region,
): { earlier: number; later: number; both: number } {
  const { width } = after;
  const { x1, y1, x2, y2 } = clipped(padded(region, 1), after);
  const [old, now] = [before.colours, after.colours];
  const edges = { earlier: 0, later: 0, both: 0 };
  const look = (at: number, next: number): void => {
    if (!(mask[at] | mask[next])) return;
    const was = old[at] !== old[next] && difference(old[at], old[next]) > Math.max(2, tolerance);
    const is = now[at] !== now[next] && difference(now[at], now[next]) > Math.max(2, tolerance);
    if (was) edges.earlier++;
    if (is) edges.later++;
    if (was && is) edges.both++;
  };
  for (let y = y1; y < y2; y++) {
    for (let x = x1, at = y * width + x1; x < x2; x++, at++) {
      if (x + 1 < x2) look(at, at + 1);
      if (y + 1 < y2) look(at, at + width);
    }
  }
  return edges;
}

/** The colour that gave way and the one that took its place, if nearly all of the first in the region did. */
function swappedColours(comparison: Comparison, region: Region): [number, number] | undefined {
  const { before, after, tolerance } = comparison;
  const olds = new Map<number, number>();
  const stride = Math.ceil(region.pixels / 20_000);
  let [seen, strongest] = [0, 0];
  const strength = (at: number): number => difference(before.colours[at], after.colours[at]);
  eachChanged(comparison, region, (at) => {
    if (seen++ % stride) return;
    count(olds, before.colours[at]);
    if (seen === 1 || strength(at) > strength(strongest)) strongest = at;
  });
  // In lettering most pixels are blends, and the pure colour is where the change is greatest.
  const [usual, times] = commonest(olds);
  const from = times * stride > 0.3 * region.pixels || tolerance ? usual : before.colours[strongest];
  const news = new Map<number, number>();
  let total = 0;
  for (let y = region.y1; y < region.y2; y += stride) {
    for (let at = y * after.width + region.x1, end = at + widthOf(region); at < end; at++) {
      if (before.colours[at] !== from) continue;
      count(news, after.colours[at]);
      total++;
    }
  }
  const [to] = commonest(news);
  const followed = [...news].reduce(
    (pixels, [colour, each]) => pixels + (difference(colour, to) <= tolerance ? each : 0),
    0,
  );
  return to !== from && followed >= 0.7 * total ? [from, to] : undefined;
}

function backgroundAround({ colours, width, height }: Canvas, region: Rect): number {
  const { x1, y1, x2, y2 } = clipped(padded(region, 1), { width, height });
  const counts = new Map<number, number>();
  for (let x = x1; x < x2; x++) for (const y of [y1, y2 - 1]) count(counts, colours[y * width + x]);
  for (let y = y1; y < y2; y++) for (const x of [x1, x2 - 1]) count(counts, colours[y * width + x]);
  return commonest(counts)[0];
}

/** The whole of whatever stands out from `background` and touches the region's changed pixels. */
function elementAt(
  comparison: Comparison,
  { colours, width, height }: Canvas,
  region: Region,
  background: number,
): Rect | undefined {
  const visited = new Uint8Array(colours.length);
  const stack: number[] = [];
  const visit = (at: number): void => {
    if (visited[at] || difference(colours[at], background) <= Math.max(2, comparison.tolerance)) return;
    visited[at] = 1;
    stack.push(at);
  };
  eachChanged(comparison, region, visit);
  const bounds = { x1: width, y1: height, x2: 0, y2: 0 };
  for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
    const x = at % width;
    const y = (at - x) / width;
    grow(bounds, { x1: x, y1: y, x2: x + 1, y2: y + 1 });
    if (areaOf(bounds) > LARGEST_ELEMENT) return undefined;
    if (x > 0) visit(at - 1);
    if (x + 1 < width) visit(at + 1);
    if (y > 0) visit(at - width);
    if (y + 1 < height) visit(at + width);
  }
  return widthOf(bounds) > 0 ? bounds : undefined;
}

/** What one picture has at a region's edge, where the other has something inside it. */
const touching = (comparison: Comparison, region: Region): [Comparison, Region] => {
  const wider = { ...clipped(padded(region, 1), comparison.after), pixels: 0 };
  const mask = new Uint8Array(comparison.mask.length);
  for (let y = wider.y1; y < wider.y2; y++)
    mask.fill(1, y * comparison.after.width + wider.x1, y * comparison.after.width + wider.x2);
  return [{ ...comparison, mask }, wider];
};

export const sizeOf = (rect: Rect): string => `${widthOf(rect)}x${heightOf(rect)}`;

export const samePixels = (before: Canvas, a: Rect, after: Canvas, b: Rect): boolean =>
  sizeOf(a) === sizeOf(b) &&
  Buffer.from(cropOf(before, a).colours.buffer).equals(Buffer.from(cropOf(after, b).colours.buffer));

function reshaped(comparison: Comparison, region: Region): Change | undefined {
  const { before, after } = comparison;
  const background = backgroundAround(after, region);
  const [was, is] = [before, after].map((canvas) => {
    const [edge, wider] = isSolid(region) ? touching(comparison, region) : [comparison, region];
    return elementAt(edge, canvas, wider, background);
  });
  if (!was || !is) return undefined;
  const [dx, dy] = [is.x1 - was.x1, is.y1 - was.y1];
  if ((dx || dy) && samePixels(before, was, after, is)) return { kind: 'moved', rect: is, dx, dy };
  const kept = (['x1', 'y1', 'x2', 'y2'] as const).filter((side) => was[side] === is[side]).length;
  const centred = Math.abs(was.x1 + was.x2 - is.x1 - is.x2) + Math.abs(was.y1 + was.y2 - is.y1 - is.y2) <= 2;
  if (sizeOf(was) === sizeOf(is) || (kept < 2 && !centred)) return undefined;
  return { kind: 'resized', rect: is, earlier: was, from: sizeOf(was), to: sizeOf(is), strokes: heightOf(is) < 120 };
}

/** Names a region by its pixels alone. Reading its text may yet make it a change of wording. */
export function classify(comparison: Comparison, region: Region): Change {
  const { earlier, later, both } = edgesOf(comparison, region);
  const rect = padded(region, 0);
  const colours = (): [number, number] | undefined => swappedColours(comparison, region);
  const swap = both >= 0.45 * (earlier + later - both) && colours();
  if (swap) return { kind: 'recolored', rect, from: hexOf(swap[0]), to: hexOf(swap[1]) };
  const strokes = !isSolid(region);
  if (earlier < 0.1 * later || later < 0.1 * earlier) {
    const grown = isSolid(region) && Math.min(earlier, later) > 0 && reshaped(comparison, region);
    return grown || { kind: earlier < later ? 'added' : 'removed', rect, strokes };
  }
  const change = reshaped(comparison, region);
  if (change) return change;
  // A fill that matched its surroundings has no outline of its own to compare.
  const fill = isSolid(region) && both > 0.8 * Math.min(earlier, later) && colours();
  return fill
    ? { kind: 'recolored', rect, from: hexOf(fill[0]), to: hexOf(fill[1]) }
    : { kind: 'changed', rect, strokes: true };
}
