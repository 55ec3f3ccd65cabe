import { VisionError } from '../errors.js';
import { clipped, type Rect } from './rect.js';

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export const looksLikeRegion = (text: string): boolean => /^[\s[(]*[-+.\d]+[\s,][-+.\de,\s]*[\])\s]*$/.test(text);

/** Reads `x1,y1,x2,y2`, as 0-1 when no number exceeds 1 and as pixels otherwise, and clips it to the image. */
export function parseRegion(given: string | number[], size: { width: number; height: number }): Rect {
  const parts = String(given)
    .replace(/^[\s[(]+|[\s\])]+$/g, '')
    .split(/\s*,\s*|\s+/);
  const fail = (why: string): VisionError => new VisionError('INVALID_INPUT', `The box "${given}" ${why}`);
  if (parts.length !== 4 || !parts.every((part) => NUMBER.test(part))) {
    throw fail('is not four numbers. Give "x1,y1,x2,y2", in pixels or from 0 to 1.');
  }
  const numbers = parts.map(Number);
  const [across, down] = numbers.every((value) => value <= 1) ? [size.width, size.height] : [1, 1];
  const [x1, y1, x2, y2] = numbers.map((value, at) => value * (at % 2 ? down : across));
  if (x2 <= x1 || y2 <= y1)
    throw fail('is empty. Give two corners, with x2 past x1 and y2 past y1, not a width and height.');
  const rect = clipped({ x1, y1, x2, y2 }, size);
  if (rect.x2 <= rect.x1 || rect.y2 <= rect.y1) {
    throw fail(`covers no pixel of the image, which is ${size.width}x${size.height}. Give a box inside it.`);
  }
  return rect;
}
