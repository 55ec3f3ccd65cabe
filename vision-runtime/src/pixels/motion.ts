import { boundsOf, contains, heightOf, padded, type Rect, shifted, widthOf } from '../image/rect.js';
import { splitWhere, sum } from '../statistics.js';
import { type Canvas, difference } from './colour.js';
import type { Comparison, Region } from './compare.js';

/** A block of the later picture that stood `dx` left of and `dy` above there in the earlier one. */
export interface Move extends Rect {
  dx: number;
  dy: number;
}

const PATCH = { width: 10, height: 4 };
const MOST_OFFSETS = 12;
const FEWEST_VOTES = 4;
/** Larger changes are sampled down to about this many pixels' worth of patches. */
const SAMPLED_PIXELS = 20_000;

/** The detailed patches that start at a changed pixel, by their hash. */
function landmarks(
  { colours, width, height }: Canvas,
  { mask }: Comparison,
  regions: Region[],
  sampling: number,
): Map<number, number[]> {
  const found = new Map<number, number[]>();
  for (const region of regions) {
    const thinning = region.pixels > SAMPLED_PIXELS / 10 ? sampling : 0;
    for (let y = region.y1; y < Math.min(region.y2, height - PATCH.height); y++) {
      for (
        let at = y * width + Math.max(1, region.x1), end = y * width + Math.min(region.x2, width - PATCH.width);
        at < end;
        at++
      ) {
        if (
          colours[at] === colours[at - 1] ||
          !mask[at] ||
          (Math.imul(colours[at] ^ (colours[at + width + 1] >> 3), 0x9e3779b1) >>> 20) & thinning
        )
          continue;
        let [hash, steps] = [0, 0];
        for (let row = at; row < at + PATCH.height * width; row += width) {
          for (let pixel = row; pixel < row + PATCH.width; pixel++) {
            hash = (Math.imul(hash, 0x01000193) + colours[pixel] + (hash >>> 15)) | 0;
            if (colours[pixel] !== colours[pixel - 1]) steps++;
          }
        }
        if (steps < 3 * PATCH.height) continue;
        const places = found.get(hash);
        if (places) places.push(at);
        else found.set(hash, [at]);
      }
    }
  }
  return found;
}

interface Offset {
  dx: number;
  dy: number;
  /** Where its patches are in the later picture. */
  places: number[];
  votes: number;
}

function vote(comparison: Comparison, regions: Region[]): Offset[] {
  const { before, after } = comparison;
  const sampling =
    2 ** Math.min(4, Math.max(0, Math.floor(Math.log2(sum(regions.map(({ pixels }) => pixels)) / SAMPLED_PIXELS)))) - 1;
  const earlier = landmarks(before, comparison, regions, sampling);
  const offsets = new Map<number, Offset>();
  for (const [hash, places] of landmarks(after, comparison, regions, sampling)) {
    const sources = earlier.get(hash) ?? [];
    if (sources.length * places.length > 36) continue;
    for (const place of places) {
      for (const source of sources) {
        const dx = (place % after.width) - (source % after.width);
        const dy = (place - source - dx) / after.width;
        const offset = offsets.get(dy * 2 * after.width + dx) ?? { dx, dy, places: [], votes: 0 };
        offset.places.push(place);
        // A letter that stands in many places says little about where it went.
        offset.votes += 1 / Math.max(sources.length, places.length);
        offsets.set(dy * 2 * after.width + dx, offset);
      }
    }
  }
  return [...offsets.values()]
    .filter(({ votes }) => votes >= FEWEST_VOTES)
    .sort((a, b) => b.votes - a.votes)
    .slice(0, 4 * MOST_OFFSETS);
}

/** The pixels of `rect` that the offset fails to explain, and those that it explains though they changed. */
function tally(
  { before, after, mask, tolerance }: Comparison,
  rect: Rect,
  { dx, dy }: Offset | Move,
): { wrong: number; explained: number } {
  const shift = dy * after.width + dx;
  let [wrong, explained] = [0, 0];
  for (let y = rect.y1; y < rect.y2; y++) {
    for (let at = y * after.width + rect.x1, end = at + widthOf(rect); at < end; at++) {
      const [a, b] = [before.colours[at - shift], after.colours[at]];
      if (a !== b && difference(a, b) > tolerance) wrong++;
      else explained += mask[at];
    }
  }
  return { wrong, explained };
}

/** Pushes each side out while the offset still holds there, then keeps what explains a change. */
function widen(comparison: Comparison, start: Rect, offset: Offset, limit: Rect): Rect {
  const [rect, useful] = [padded(start, 0), padded(start, 0)];
  for (let grew = true; grew; ) {
    grew = false;
    for (const side of ['y1', 'y2', 'x1', 'x2'] as const) {
      const outward = side[1] === '1' ? -1 : 1;
      const opposite = ({ x1: 'x2', x2: 'x1', y1: 'y2', y2: 'y1' } as const)[side];
      while ((limit[side] - rect[side]) * outward > 0) {
        const { wrong, explained } = tally(
          comparison,
          { ...rect, [side]: rect[side] + outward, [opposite]: rect[side] },
          offset,
        );
        if (wrong > 0.5 * explained) break;
        rect[side] += outward;
        if (explained > 0) useful[side] = rect[side];
        grew = true;
      }
    }
  }
  return useful;
}

/** Splits an offset's patches where what lies between them did not move with them. */
function blocksOf(comparison: Comparison, patches: Rect[], offset: Offset, axis: 'x' | 'y', isLast = false): Rect[] {
  const [start, end] = [`${axis}1`, `${axis}2`] as const;
  const bounds = boundsOf(patches);
  const groups = splitWhere(
    patches.toSorted((a, b) => a[start] - b[start]),
    (patch, group) => {
      const gap = { ...bounds, [start]: group[group.length - 1][end], [end]: patch[start] };
      if (gap[end] - gap[start] < 8) return false;
      const { wrong, explained } = tally(comparison, gap, offset);
      return wrong > 30 + 0.5 * explained;
    },
  );
  return groups.flatMap((group) => (isLast ? [boundsOf(group)] : blocksOf(comparison, group, offset, 'x', true)));
}

export const sourceOf = (move: Move): Rect => shifted(move, -move.dx, -move.dy);

/** Finds blocks that moved, by where the same detailed patches stand in both pictures. */
export function findMoves(comparison: Comparison, regions: Region[]): Move[] {
  const { width, height } = comparison.after;
  const moves: Move[] = [];
  const changed = boundsOf(regions);
  for (const offset of vote(comparison, regions)) {
    const { dx, dy } = offset;
    const patches = offset.places
      .map((at) => ({
        x1: at % width,
        y1: Math.floor(at / width),
        x2: (at % width) + PATCH.width,
        y2: Math.floor(at / width) + PATCH.height,
      }))
      .filter(
        (patch) =>
          !moves.some(
            (move) => contains(padded(move, PATCH.width), patch) || contains(sourceOf(move), shifted(patch, -dx, -dy)),
          ),
      );
    if (patches.length < Math.max(FEWEST_VOTES, 0.3 * offset.places.length)) continue;
    const limit = {
      x1: Math.max(changed.x1, dx),
      y1: Math.max(changed.y1, dy),
      x2: Math.min(changed.x2, width + dx),
      y2: Math.min(changed.y2, height + dy),
    };
    for (const block of blocksOf(comparison, patches, offset, 'y')) {
      if (moves.some((move) => contains(move, block))) continue;
      const rect = widen(comparison, block, offset, limit);
      const { wrong, explained } = tally(comparison, rect, offset);
      if (wrong < 0.2 * explained && heightOf(rect) > PATCH.height && moves.length < MOST_OFFSETS * 4)
        moves.push({ ...rect, dx, dy });
    }
  }
  return moves;
}
