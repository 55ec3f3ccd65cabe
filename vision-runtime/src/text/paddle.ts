import type { CallOptions } from '../call.js';
import type { Store } from '../image/store.js';
import { type Repository, TEXT_DETECTOR, TEXT_RECOGNISER } from '../model/catalogue.js';
import type { Installer, Kit } from '../model/installer.js';
import type { Canvas } from '../pixels/colour.js';
import type { Workers } from '../worker/workers.js';
import type { Character } from './decode.js';

const HEIGHT = 48;
const WIDEST = 6400;
const WORTH_LISTING = 0.1;

export interface TextContext extends CallOptions {
  workers: Workers;
  installer: Installer;
  store: Store;
}

/** A line of text as a rectangle about its centre, turned by `angle`. */
export interface Ribbon {
  x: number;
  y: number;
  length: number;
  thickness: number;
  angle: number;
}

export const paddleKit = ({ light }: Workers, repositories: Repository[] = [TEXT_RECOGNISER, TEXT_DETECTOR]): Kit => ({
  repositories,
  worker: light,
});

/** Straightens a ribbon to RGB at the recogniser's height, averaging several samples where it shrinks. */
function straighten({ width, height, colours }: Canvas, ribbon: Ribbon, columns: number): Uint8Array {
  const sums = new Float32Array(HEIGHT * columns * 3);
  const samples = Math.ceil(ribbon.thickness / HEIGHT);
  const [cosine, sine] = [Math.cos(ribbon.angle), Math.sin(ribbon.angle)];
  for (let row = 0; row < HEIGHT * samples; row++) {
    const across = ((row + 0.5) / (HEIGHT * samples) - 0.5) * ribbon.thickness;
    for (let column = 0; column < columns * samples; column++) {
      const along = ((column + 0.5) / (columns * samples) - 0.5) * ribbon.length;
      const x = Math.max(0, Math.min(width - 1.001, ribbon.x + along * cosine - across * sine - 0.5));
      const y = Math.max(0, Math.min(height - 1.001, ribbon.y + along * sine + across * cosine - 0.5));
      const target = 3 * (Math.floor(row / samples) * columns + Math.floor(column / samples));
      for (let corner = 0; corner < 4; corner++) {
        const colour = colours[(Math.floor(y) + (corner >> 1)) * width + Math.floor(x) + (corner & 1)];
        const weight = ((corner & 1 ? x % 1 : 1 - (x % 1)) * (corner >> 1 ? y % 1 : 1 - (y % 1))) / samples ** 2;
        for (let channel = 0; channel < 3; channel++)
          sums[target + channel] += weight * ((colour >> (8 * channel)) & 255);
      }
    }
  }
  return new Uint8Array(new Uint8ClampedArray(sums).buffer);
}

/** Reads each ribbon with PP-OCR's recogniser, which is downloaded on first need. */
export async function recognise(canvas: Canvas, ribbons: Ribbon[], context: TextContext): Promise<Character[][]> {
  if (ribbons.length === 0) return [];
  const { workers, installer, store } = context;
  const [source] = await installer.ensure(paddleKit(workers, [TEXT_RECOGNISER]), context);
  const widths = ribbons.map(({ length, thickness }) =>
    Math.min(WIDEST, 8 * Math.max(2, Math.round((HEIGHT * length) / thickness / 8))),
  );
  const bytes = Buffer.concat(ribbons.map((ribbon, at) => straighten(canvas, ribbon, widths[at])));
  const lines = await store.withScratchFile(bytes, (file) =>
    workers.light.request('recognise', { network: 'text_recogniser', source, file, height: HEIGHT, widths }, context),
  );
  return lines.map((line, index) => {
    const { x, length, angle } = ribbons[index];
    return line.flatMap(([place, [[text, confidence], ...others]], at): Character[] => {
      const rivals = others.filter(([rival, chance]) => rival.trim() && chance > WORTH_LISTING).map(([rival]) => rival);
      const spaceBefore = line[at - 1]?.[1][0][0].trim() === '';
      return text.trim()
        ? [{ text, x: x + (place - 0.5) * length * Math.cos(angle), spaceBefore, confidence, rivals }]
        : [];
    });
  });
}
