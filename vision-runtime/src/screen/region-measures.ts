import { areaOf, clipped, grow, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, difference } from '../pixels/colour.js';
import { type Comparison, eachChanged, type Region } from '../pixels/compare.js';
import { leastBy } from '../statistics.js';

const LARGEST_ELEMENT = 3e6;

function commonest(counts: Map<number, number>): [number, number] {
  return leastBy([...counts], ([, count]) => -count) ?? [0, 0];
}

const count = (counts: Map<number, number>, key: number): void => void counts.set(key, (counts.get(key) ?? 0) + 1);

/** How many edges touch a changed pixel in each picture, and in both. */
export function edgesOf(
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
export function swappedColours(comparison: Comparison, region: Region): [number, number] | undefined {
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
  // A card may hold fields that keep its old colour.
  const isFill = region.pixels > 2000 && followed * stride > 0.6 * region.pixels;
  return to !== from && (followed >= 0.7 * total || isFill) ? [from, to] : undefined;
}

export function backgroundAround({ colours, width, height }: Canvas, region: Rect): number {
  const { x1, y1, x2, y2 } = clipped(padded(region, 1), { width, height });
  const counts = new Map<number, number>();
  for (let x = x1; x < x2; x++) for (const y of [y1, y2 - 1]) count(counts, colours[y * width + x]);
  for (let y = y1; y < y2; y++) for (const x of [x1, x2 - 1]) count(counts, colours[y * width + x]);
  return commonest(counts)[0];
}

/** The whole of whatever stands out from `background` and touches the region's changed pixels, or lies within `reach` of them. */
export function elementAt(
  comparison: Comparison,
  { colours, width, height }: Canvas,
  region: Region,
  background: number,
  reach: number,
): Rect | undefined {
  const visited = new Uint8Array(colours.length);
  const stack: number[] = [];
  const tolerance = Math.max(2, comparison.tolerance);
  const isFresh = (at: number): boolean => visited[at] === 0 && difference(colours[at], background) > tolerance;
  eachChanged(comparison, region, (at) => {
    for (const step of [0, -1, 1, -width, width]) if (isFresh(at + reach * step)) stack.push(at + reach * step);
  });
  const bounds = { x1: width, y1: height, x2: 0, y2: 0 };
  // A run at a time, since it may be a whole sidebar.
  for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
    if (visited[at]) continue;
    const y = Math.floor(at / width);
    const row = y * width;
    let [start, end] = [at, at + 1];
    while (start > row && isFresh(start - 1)) start--;
    while (end < row + width && isFresh(end)) end++;
    visited.fill(1, start, end);
    grow(bounds, { x1: start - row, y1: y, x2: end - row, y2: y + 1 });
    if (areaOf(bounds) > LARGEST_ELEMENT) return undefined;
    for (const step of [-width, width]) {
      for (let next = start + step, inRun = false; next < end + step; next++) {
        const fresh = isFresh(next);
        if (fresh && !inRun) stack.push(next);
        inRun = fresh;
      }
    }
  }
  return widthOf(bounds) > 0 ? bounds : undefined;
}

/** Whether `canvas` shows only its background wherever the region changed. */
export function isEmptyIn(comparison: Comparison, canvas: Canvas, region: Region): boolean {
  const background = backgroundAround(canvas, region);
  let empty = 0;
  eachChanged(comparison, region, (at) => {
    if (difference(canvas.colours[at], background) <= comparison.tolerance) empty++;
  });
  return empty > 0.93 * region.pixels;
}

/** Whether what `canvas` has in the region carries on unbroken past one of its sides. */
export function runsOn(comparison: Comparison, { colours, width }: Canvas, region: Region): boolean {
  const { x1, y1, x2, y2 } = region;
  const sides: [Rect, number][] = [
    [{ ...region, x2: x1 + 1 }, -1],
    [{ ...region, x1: x2 - 1 }, 1],
    [{ ...region, y2: y1 + 1 }, -width],
    [{ ...region, y1: y2 - 1 }, width],
  ];
  return sides.some(([side, outward]) => {
    let [pixels, unbroken] = [0, 0];
    eachChanged(comparison, side, (at) => {
      pixels++;
      if (colours[at] === colours[at + outward]) unbroken++;
    });
    // A closed frame that only touches its neighbour has a whole side there, and nothing just inside it.
    let inside = 0;
    eachChanged(comparison, side, (at) => {
      inside += comparison.mask[at - outward];
    });
    const isThin = Math.abs(outward) === 1 ? x2 - x1 < 3 : y2 - y1 < 3;
    return unbroken > Math.max(1, 0.7 * pixels) && (isThin || inside > 0.3 * pixels);
  });
}
