import { areaOf, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { erase, type Ink } from './ink.js';

function meanLevel({ width, levels }: Ink, rect: Rect): number {
  let total = 0;
  for (let y = rect.y1; y < rect.y2; y++) for (let x = rect.x1; x < rect.x2; x++) total += levels[y * width + x];
  return total / areaOf(rect);
}

/**
 * A terminal's inverse video fits its letters so tightly that it is not found as a surface. If `blob` is a solid
 * block with something knocked out of it, this turns the knocked-out part into the ink.
 */
export function invertBlock(blob: Rect & { pixels: number }, ink: Ink): boolean {
  if (heightOf(blob) < 12 || widthOf(blob) < 6 || heightOf(blob) > 200 || blob.pixels < 0.8 * areaOf(blob))
    return false;
  const inner = padded(blob, -1);
  const solid = meanLevel(ink, { ...blob, y1: inner.y2 - 1, y2: inner.y2 });
  const edges = [
    { ...inner, y2: inner.y1 + 1 },
    { ...inner, x2: inner.x1 + 1 },
    { ...inner, x1: inner.x2 - 1 },
  ];
  const filled = meanLevel(ink, inner) / solid;
  if (solid < 60 || filled < 0.68 || filled > 0.985 || edges.some((edge) => meanLevel(ink, edge) < 0.72 * solid))
    return false;
  const { width, levels } = ink;
  const corners = [inner.y1, inner.y2 - 1].flatMap((y) => [
    levels[y * width + inner.x1],
    levels[y * width + inner.x2 - 1],
  ]);
  if (corners.some((level) => Math.abs(level - solid) > 0.12 * solid)) return false;
  for (let y = inner.y1; y < inner.y2; y++) {
    for (let x = blob.x1; x < blob.x2; x++) levels[y * width + x] = Math.max(0, solid - levels[y * width + x]);
  }
  erase(ink, { ...blob, y2: inner.y1 });
  erase(ink, { ...blob, y1: inner.y2 });
  return true;
}
