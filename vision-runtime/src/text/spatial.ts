import Flatbush from 'flatbush';
import type { Rect } from '../image/rect.js';

/** Returns a search for the items that touch an area. */
export function indexOf<T extends Rect>(items: T[]): (area: Rect) => T[] {
  if (items.length === 0) return () => [];
  const tree = new Flatbush(items.length);
  for (const { x1, y1, x2, y2 } of items) tree.add(x1, y1, x2, y2);
  tree.finish();
  return ({ x1, y1, x2, y2 }) => tree.search(x1, y1, x2, y2).map((at) => items[at]);
}
