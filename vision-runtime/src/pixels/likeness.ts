import type { Picture } from '../image/decode.js';
import { sum } from '../statistics.js';

const THUMBNAIL = 12;
const CLOSE_LOOK = 256;
const TILE = 8;

/** A picture's colours on a coarse grid, and its proportions. */
export interface Fingerprint {
  aspect: number;
  cells: Buffer;
}

const shrunk = (picture: Picture, width: number, height: number): Promise<Buffer> =>
  picture
    .pipeline()
    .flatten({ background: '#fff' })
    .resize(width, height, { fit: 'fill', kernel: 'linear', fastShrinkOnLoad: false })
    .raw()
    .toBuffer();

export const fingerprintOf = async (picture: Picture): Promise<Fingerprint> => ({
  aspect: picture.width / picture.height,
  cells: await shrunk(picture, THUMBNAIL, THUMBNAIL),
});

/** The mean difference of two fingerprints, out of 255; infinite for other proportions. */
export function roughDistance(a: Fingerprint, b: Fingerprint): number {
  if (Math.abs(a.aspect / b.aspect - 1) > 0.04) return Number.POSITIVE_INFINITY;
  let total = 0;
  for (let at = 0; at < a.cells.length; at++) total += Math.abs(a.cells[at] - b.cells[at]);
  return total / a.cells.length;
}

/**
 * From 0 to 1, by the tile that differs most, measured against the contrast in that tile. Two nearly blank pages
 * agree on average, but not where either has something on it.
 */
export async function similarity(a: Picture, b: Picture): Promise<number> {
  const scale = Math.min(CLOSE_LOOK / Math.max(a.width, a.height), b.width / a.width / 2, 0.5);
  const [width, height] = [a.width, a.height].map((side) => TILE * Math.max(1, Math.floor((side * scale) / TILE)));
  const [first, second] = await Promise.all([a, b].map((picture) => shrunk(picture, width, height)));
  let worst = 0;
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      const cells = Array.from(
        { length: TILE * TILE },
        (_, at) => 3 * ((top + Math.floor(at / TILE)) * width + left + (at % TILE)),
      );
      const greys = (data: Buffer): number[] => cells.map((at) => (data[at] + 2 * data[at + 1] + data[at + 2]) / 4);
      const [mine, theirs] = [greys(first), greys(second)];
      const contrast = Math.max(...mine, ...theirs) - Math.min(...mine, ...theirs);
      const detail = Math.sqrt(sum(mine.map((grey, at) => (grey - theirs[at]) ** 2)) / cells.length);
      const tint =
        Math.max(
          ...[0, 1, 2].map((channel) => Math.abs(sum(cells.map((at) => first[at + channel] - second[at + channel])))),
        ) / cells.length;
      worst = Math.max(worst, detail / (8 + 0.5 * contrast), tint / (30 + contrast));
    }
  }
  return Math.max(0, 1 - worst);
}
