import type { Pixels } from '../image/decode.js';

/** Opaque pixels, each a little-endian RGBA word. */
export interface Canvas {
  width: number;
  height: number;
  colours: Int32Array;
}

// Far from black, white and grey alike, so that any of them stays readable on transparency.
const MATTE = [215, 20, 235];

/** Flattens `pixels` in place. */
export function toCanvas({ width, height, data }: Pixels): Canvas {
  const colours = new Int32Array(data.buffer, data.byteOffset, width * height);
  for (let at = 0; at < colours.length; at++) {
    if (colours[at] >> 24 === -1) continue;
    const alpha = data[4 * at + 3];
    for (let channel = 0; channel < 3; channel++) {
      data[4 * at + channel] = (data[4 * at + channel] * alpha + MATTE[channel] * (255 - alpha)) / 255;
    }
    data[4 * at + 3] = 255;
  }
  return { width, height, colours };
}

// Close to even weights, which undo the coloured fringes of subpixel anti-aliasing.
const weigh = (red: number, green: number, blue: number): number => (5 * red + 7 * green + 4 * blue) >> 4;

export const distance = (a: number, b: number): number =>
  weigh(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );

function outside(colour: number, a: number, b: number, shift: number): number {
  const value = (colour >> shift) & 255;
  const first = (a >> shift) & 255;
  const second = (b >> shift) & 255;
  return Math.max(0, Math.min(first, second) - value, value - Math.max(first, second));
}

/** Zero for any blend of `a` and `b`, such as the soft edge between two surfaces. */
export const distanceFromBlend = (colour: number, a: number, b: number): number =>
  weigh(outside(colour, a, b, 0), outside(colour, a, b, 8), outside(colour, a, b, 16));
