import { VisionError } from '../errors.js';

export const MAX_MEGABYTES = 200;
export const MAX_MEGAPIXELS = 150;

export function checkBytes(bytes: number, name: string): void {
  if (bytes <= MAX_MEGABYTES * 1e6) return;
  throw new VisionError('IMAGE_TOO_LARGE', `${name} is over the limit of ${MAX_MEGABYTES} MB. Save a smaller copy.`);
}

export function checkPixels(width: number, height: number, name: string): void {
  if (width * height <= MAX_MEGAPIXELS * 1e6) return;
  const cause = `${name} is ${width}x${height}, over the limit of ${MAX_MEGAPIXELS} megapixels.`;
  throw new VisionError('IMAGE_TOO_LARGE', `${cause} Split it or save a smaller copy.`);
}
