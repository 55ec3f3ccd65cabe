import { heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { cropOf, hexOf } from '../pixels/colour.js';
import { type Comparison, compare, findRegions, isSolid, type Region } from '../pixels/compare.js';
import type { Change } from './change.js';
import { backgroundAround, edgesOf, elementAt, isEmptyIn, runsOn, swappedColours } from './region-measures.js';

export const sizeOf = (rect: Rect): string => `${widthOf(rect)}x${heightOf(rect)}`;

/** A recolouring keeps its edges where they were. */
function recoloured(
  comparison: Comparison,
  region: Region,
  { earlier, later, both } = edgesOf(comparison, region),
): Change | undefined {
  const [fewer, more] = [Math.min(earlier, later), Math.max(earlier, later)];
  // A fill that matched its surroundings has no outline to keep, only the edges of what stands on it.
  const isFill = isSolid(region) && both > 0.2 * more && fewer - both < 0.1 * (more - both);
  const swap = (both >= 0.45 * (earlier + later - both) || isFill) && swappedColours(comparison, region);
  return swap ? { kind: 'recolored', rect: padded(region, 0), from: hexOf(swap[0]), to: hexOf(swap[1]) } : undefined;
}

/** The move, and any recolouring with it, if what stood at `was` now stands at `is`. */
export function asMove({ before, after, tolerance }: Comparison, was: Rect, is: Rect): Change[] | undefined {
  const [dx, dy] = [is.x1 - was.x1, is.y1 - was.y1];
  if (sizeOf(was) !== sizeOf(is) || (dx === 0 && dy === 0)) return undefined;
  const overlaid = compare(cropOf(before, was), cropOf(after, is), tolerance);
  const [region, ...others] = findRegions(overlaid);
  const moved: Change = { kind: 'moved', rect: is, dx, dy };
  if (!region) return [moved];
  const change = others.length === 0 && recoloured(overlaid, region);
  return change ? [moved, { ...change, rect: is }] : undefined;
}

/** Compares the whole element that the region is part of, then and now. */
function reshaped(comparison: Comparison, region: Region, reach: number): Change[] | undefined {
  const { before, after } = comparison;
  const background = backgroundAround(after, region);
  const [was, is] = [before, after].map((canvas) => elementAt(comparison, canvas, region, background, reach));
  if (!was || !is) return undefined;
  if (sizeOf(was) === sizeOf(is)) return asMove(comparison, was, is);
  const kept = (['x1', 'y1', 'x2', 'y2'] as const).filter((side) => was[side] === is[side]).length;
  const centred = Math.abs(was.x1 + was.x2 - is.x1 - is.x2) + Math.abs(was.y1 + was.y2 - is.y1 - is.y2) <= 2;
  if (kept < 2 && !centred) return undefined;
  return [{ kind: 'resized', rect: is, earlier: was, from: sizeOf(was), to: sizeOf(is), strokes: heightOf(is) < 120 }];
}

/** Names a region by its pixels alone. Reading its text may yet make it a change of wording. */
export function classify(comparison: Comparison, region: Region): Change[] {
  const { before, after } = comparison;
  const edges = edgesOf(comparison, region);
  const newColour = recoloured(comparison, region, edges);
  if (newColour) return [newColour];
  const rect = padded(region, 0);
  const [lost, gained] = [edges.earlier - edges.both, edges.later - edges.both];
  const [wasEmpty, isEmpty] = [before, after].map((canvas) => isEmptyIn(comparison, canvas, region));
  if (wasEmpty === isEmpty && Math.min(lost, gained) >= 0.1 * Math.max(lost, gained)) {
    return reshaped(comparison, region, Number(isSolid(region))) ?? [{ kind: 'changed', rect, strokes: true }];
  }
  const added = wasEmpty === isEmpty ? gained > lost : wasEmpty;
  const plain = Math.max(lost, gained) < 5 * (widthOf(region) + heightOf(region));
  const stretched = plain && runsOn(comparison, added ? after : before, region) && reshaped(comparison, region, 1);
  return stretched || [{ kind: added ? 'added' : 'removed', rect, strokes: !isSolid(region) }];
}
