import type { Rect } from '../image/rect.js';
import { type Canvas, distance } from '../pixels/colour.js';

const SAMPLES = 24;
const VISIBLE = 3;

/** Positions inside `gap` where a border or a change of background runs its whole length. */
export function findDividers({ width, height, colours }: Canvas, gap: Rect, direction: 'down' | 'across'): number[] {
  const [from, to, first, last, along, across] =
    direction === 'down'
      ? [gap.x1, Math.min(gap.x2, width - 1), Math.max(0, gap.y1), Math.min(gap.y2, height) - 1, width, 1]
      : [gap.y1, Math.min(gap.y2, height - 1), Math.max(0, gap.x1), Math.min(gap.x2, width) - 1, 1, width];
  const samples = Array.from(
    { length: SAMPLES },
    (_, at) => Math.round(first + ((last - first) * at) / (SAMPLES - 1)) * along,
  );
  const found: number[] = [];
  for (let position = Math.max(0, Math.ceil(from)); position < to; position++) {
    let misses = 0;
    for (let at = 0; at < SAMPLES && misses <= 2; at++) {
      const pixel = samples[at] + position * across;
      // Another border may cross it, but it must reach both ends.
      if (distance(colours[pixel], colours[pixel + across]) < VISIBLE) misses += at === 0 || at === SAMPLES - 1 ? 3 : 1;
    }
    if (misses <= 2) found.push(position);
  }
  return found;
}
