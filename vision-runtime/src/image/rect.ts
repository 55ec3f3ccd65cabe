/** Whole pixels, end exclusive. */
export interface Rect {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

/** A rectangle as results give it: `[x1, y1, x2, y2]`. */
export type Box = [number, number, number, number];

export const toBox = ({ x1, y1, x2, y2 }: Rect): Box => [x1, y1, x2, y2];
export const toRect = ([x1, y1, x2, y2]: Box): Rect => ({ x1, y1, x2, y2 });
export const widthOf = (rect: Rect): number => rect.x2 - rect.x1;
export const heightOf = (rect: Rect): number => rect.y2 - rect.y1;
export const areaOf = (rect: Rect): number => widthOf(rect) * heightOf(rect);

/** Negative for a gap. */
export const overlapX = (a: Rect, b: Rect): number => Math.min(a.x2, b.x2) - Math.max(a.x1, b.x1);
export const overlapY = (a: Rect, b: Rect): number => Math.min(a.y2, b.y2) - Math.max(a.y1, b.y1);

export const contains = (outer: Rect, inner: Rect): boolean =>
  outer.x1 <= inner.x1 && outer.y1 <= inner.y1 && outer.x2 >= inner.x2 && outer.y2 >= inner.y2;

export const shifted = ({ x1, y1, x2, y2 }: Rect, dx: number, dy: number): Rect => ({
  x1: x1 + dx,
  y1: y1 + dy,
  x2: x2 + dx,
  y2: y2 + dy,
});

export const padded = ({ x1, y1, x2, y2 }: Rect, x: number, y = x): Rect => ({
  x1: x1 - x,
  y1: y1 - y,
  x2: x2 + x,
  y2: y2 + y,
});

export const clipped = (rect: Rect, { width, height }: { width: number; height: number }): Rect => ({
  x1: Math.max(0, Math.round(rect.x1)),
  y1: Math.max(0, Math.round(rect.y1)),
  x2: Math.min(width, Math.round(rect.x2)),
  y2: Math.min(height, Math.round(rect.y2)),
});

export function grow(rect: Rect, by: Rect): void {
  rect.x1 = Math.min(rect.x1, by.x1);
  rect.y1 = Math.min(rect.y1, by.y1);
  rect.x2 = Math.max(rect.x2, by.x2);
  rect.y2 = Math.max(rect.y2, by.y2);
}

export function boundsOf(rects: Rect[]): Rect {
  const bounds = padded(rects[0], 0);
  for (const rect of rects) grow(bounds, rect);
  return bounds;
}
