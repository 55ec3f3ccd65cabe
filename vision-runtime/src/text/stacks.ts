import { grow, heightOf, overlapX, overlapY, padded, widthOf } from '../image/rect.js';
import type { Segment } from './segments.js';
import { indexOf } from './spatial.js';

function interlock(a: Segment, b: Segment): boolean {
  const [low, high] = [Math.min(heightOf(a), heightOf(b)), Math.max(heightOf(a), heightOf(b))];
  const together = heightOf(a) + heightOf(b) - overlapY(a, b);
  return (
    overlapX(a, b) > 0.4 * Math.min(widthOf(a), widthOf(b)) &&
    overlapY(a, b) > 0.4 * low &&
    high < 3 * low &&
    together < 1.5 * high
  );
}

/** Korean and Chinese characters are stacks of parts, each of which can start a segment. This joins them up. */
export function joinStacks(segments: Segment[]): Segment[] {
  const near = indexOf(segments);
  const joined = new Set<Segment>();
  for (const segment of segments.toSorted((a, b) => widthOf(b) - widthOf(a))) {
    if (joined.has(segment)) continue;
    const before = heightOf(segment);
    for (const other of near(padded(segment, 0))) {
      if (other === segment || joined.has(other) || widthOf(other) > widthOf(segment) || !interlock(segment, other))
        continue;
      grow(segment, other);
      joined.add(other);
    }
    const height = heightOf(segment);
    if (height > 1.1 * before) segment.frames.unshift({ baseline: segment.y2 - 0.1 * height, ascent: 0.85 * height });
  }
  return segments.filter((segment) => !joined.has(segment));
}
