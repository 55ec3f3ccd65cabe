import { VisionError } from '../errors.js';
import type { Pixels } from '../image/decode.js';
import { loadSharp, openWithSharp } from '../image/formats.js';
import { clipped, padded, type Rect } from '../image/rect.js';
import { lumaOf, wordsOf } from './colour.js';
import { toPng } from './png.js';

const LONGEST_LABEL = 120;
const KEPT_LABELS = 500;
const lettering = new Map<string, Promise<Pixels>>();

/** Any CSS colour, as an opaque word. */
export async function parseColour(css: string): Promise<number> {
  const sharp = await loadSharp();
  try {
    const background = css
      .trim()
      .toLowerCase()
      .replace(/^(?=[0-9a-f]{6}$)/, '#');
    return (
      (
        await sharp({ create: { width: 1, height: 1, channels: 4, background } })
          .raw()
          .toBuffer()
      ).readInt32LE() | 0xff000000
    );
  } catch {
    throw new VisionError('INVALID_INPUT', `"${css}" is not a colour. Give a name or "#rrggbb".`);
  }
}

async function letter(label: string, size: number): Promise<Pixels> {
  // Pango reads markup, so everything but letters and digits goes in as a character reference.
  const text = [...label.replace(/[\p{Cc}\p{Cs}\p{Cn}\s]+/gu, ' ')]
    .slice(0, LONGEST_LABEL)
    .join('')
    .replace(/[^\p{L}\d ]/gu, (char) => `&#${char.codePointAt(0)};`);
  const drawn = (await loadSharp())({ text: { text, font: `sans bold ${size}`, dpi: 72, rgba: true } });
  const { data, info } = await drawn.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

/** Draws marks on a picture's pixels, in place. */
export class Sketch {
  private readonly words: Int32Array;
  private readonly stroke: number;

  constructor(private readonly pixels: Pixels) {
    this.words = wordsOf(pixels);
    this.stroke = Math.max(2, Math.round(Math.min(pixels.width, 2 * pixels.height) / 900));
  }

  fill(rect: Rect, colour: number): void {
    const { x1, y1, x2, y2 } = clipped(rect, this.pixels);
    for (let y = y1; y < y2 && x1 < x2; y++)
      this.words.fill(colour, y * this.pixels.width + x1, y * this.pixels.width + x2);
  }

  /** Just outside `rect`, so that it hides nothing, except at the picture's edge. */
  outline(rect: Rect, colour: number): void {
    const outer = clipped(padded(rect, this.stroke), this.pixels);
    const inner = padded(outer, -this.stroke);
    for (const side of [{ y2: inner.y1 }, { y1: inner.y2 }, { x2: inner.x1 }, { x1: inner.x2 }])
      this.fill({ ...outer, ...side }, colour);
  }

  /** Returns the area that it covers. */
  dot(x: number, y: number, colour: number): Rect {
    const centre = { x1: x, y1: y, x2: x + 1, y2: y + 1 };
    for (const [radius, shade] of [
      [4 * this.stroke, -1],
      [3 * this.stroke, colour],
    ]) {
      for (let dy = -radius; dy <= radius; dy++)
        this.fill(padded({ ...centre, y1: y + dy, y2: y + dy + 1 }, Math.sqrt(radius ** 2 - dy ** 2), 0), shade);
    }
    return padded(centre, 4 * this.stroke);
  }

  /** A tag above `rect`, or as near as the picture allows. */
  async label(text: string, rect: Rect, colour: number): Promise<void> {
    if (!/[\p{L}\p{N}\p{P}\p{S}]/u.test(text)) return;
    const size = 7 * this.stroke;
    const key = `${size} ${text}`;
    if (lettering.size > KEPT_LABELS) lettering.clear();
    const pending = lettering.get(key) ?? letter(text, size);
    lettering.set(key, pending);
    const letters = await pending;
    const { stroke, pixels } = this;
    const [width, height] = [letters.width + 3 * stroke, letters.height + 3 * stroke];
    const x1 = Math.max(0, Math.min(rect.x1 - stroke, pixels.width - width));
    const y1 = Math.max(0, rect.y1 - stroke - height);
    this.fill({ x1, y1, x2: x1 + width, y2: y1 + height }, colour);
    const ink = lumaOf(colour) > 150 ? 0 : 255;
    const [left, top] = [x1 + Math.round(1.5 * stroke), y1 + Math.round(1.5 * stroke)];
    for (let y = 0; y < Math.min(letters.height, pixels.height - top); y++) {
      for (let x = 0; x < Math.min(letters.width, pixels.width - left); x++) {
        const cover = letters.data[4 * (y * letters.width + x) + 3] / 255;
        const at = 4 * ((top + y) * pixels.width + left + x);
        for (let channel = at; channel < at + 3; channel++)
          pixels.data[channel] += (ink - pixels.data[channel]) * cover;
      }
    }
  }

  async png(): Promise<Buffer> {
    return toPng(await openWithSharp(this.pixels));
  }
}
