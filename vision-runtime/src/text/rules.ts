import { areaOf, heightOf, type Rect, widthOf } from '../image/rect.js';
import type { Ink } from './ink.js';
import { LARGEST_LETTER } from './surfaces.js';

/** No stroke of a letter is this many times longer than it is thick. */
const SLENDER = 15;
/** The same for a blob with a letter's proportions, which may be a heading in a light font. */
const HAIRLINE = 34;
const SHORTEST = 26;

/** A straight stretch of even ink: `length` pixels from `start`, each `along` further in the map. */
interface Stretch {
  start: number;
  length: number;
  along: number;
  across: number;
  level: number;
}

const isEven = (level: number, first: number): boolean => Math.abs(level - first) <= 4 + 0.3 * first;

/** The median of a few samples, since letters may touch the line here and there. */
function thickness(levels: Uint8Array, { start, length, along, across, level }: Stretch): number {
  const most = length / SLENDER + 1;
  const samples = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => {
    const middle = start + Math.floor(share * length) * along;
    let pixels = 1;
    for (let at = middle + across; pixels <= most && levels[at] > 0.6 * level; at += across) pixels++;
    for (let at = middle - across; pixels <= most && levels[at] > 0.6 * level; at -= across) pixels++;
    return pixels;
  });
  return samples.sort((a, b) => a - b)[2];
}

/** Finds the borders, underlines and indent guides that run through blobs, and wipes them from the ink. */
export class RuleEraser {
  private readonly found: Stretch[] = [];

  constructor(private readonly ink: Ink) {}

  /** True if a rule lies along this run of `blob`. */
  checkRow(blob: Rect & { pixels: number }, x1: number, x2: number, y: number): boolean {
    const height = heightOf(blob);
    const shortest = Math.max(SHORTEST, height > 48 || blob.pixels < 0.15 * areaOf(blob) ? 0 : 2.4 * height);
    // A bar through the middle of a low blob is a ligature such as an arrow.
    const throughMiddle = height <= 48 && y > blob.y1 + 0.25 * height && y < blob.y1 + 0.66 * height;
    if (x2 - x1 < shortest || throughMiddle) return false;
    const { width } = this.ink;
    return this.scan(blob, y * width + x1, x2 - x1, 1, width, shortest);
  }

  /** True if a rule runs down from this pixel. */
  checkColumn(blob: Rect, x: number, y: number, floor: number): boolean {
    const { width, levels } = this.ink;
    const start = y * width + x;
    if (levels[start - width] >= floor) return false;
    let length = 1;
    while (levels[start + length * width] >= floor) length++;
    return length >= SHORTEST && this.scan(blob, start, length, width, 1, SHORTEST);
  }

  wipe(): void {
    const { levels } = this.ink;
    for (const { start, length, along } of this.found)
      for (let step = 0; step < length; step++) levels[start + step * along] = 0;
  }

  private scan(blob: Rect, first: number, pixels: number, along: number, across: number, shortest: number): boolean {
    const { levels } = this.ink;
    const slender = heightOf(blob) < LARGEST_LETTER && widthOf(blob) < 1.5 * heightOf(blob) ? HAIRLINE : SLENDER;
    const before = this.found.length;
    for (let step = 0; step < pixels; ) {
      const start = first + step * along;
      const level = levels[start];
      let length = 1;
      while (step + length < pixels && isEven(levels[start + length * along], level)) length++;
      step += length;
      if (length < shortest) continue;
      const stretch = { start, length, along, across, level };
      if (thickness(levels, stretch) * slender <= length) this.found.push(stretch);
    }
    return this.found.length > before;
  }
}
