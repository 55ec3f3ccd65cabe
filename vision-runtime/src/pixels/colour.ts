import type { Pixels } from '../image/decode.js';
import { areaOf, heightOf, type Rect, widthOf } from '../image/rect.js';

/** Pixels as little-endian RGBA words. */
export interface Canvas {
  width: number;
  height: number;
  colours: Int32Array;
}

// Far from black, white and grey alike, so that any of them stays readable on transparency.
const MATTE = [215, 20, 235];

export const wordsOf = ({ width, height, data }: Pixels): Int32Array =>
  new Int32Array(data.buffer, data.byteOffset, width * height);

export const bytesOf = ({ colours }: Canvas): Buffer =>
  Buffer.from(colours.buffer, colours.byteOffset, colours.byteLength);

export const canvasOf = (pixels: Pixels): Canvas => ({
  width: pixels.width,
  height: pixels.height,
  colours: wordsOf(pixels),
});

function onMatte(colour: number): number {
  const alpha = colour >>> 24;
  let opaque = 0xff000000;
  for (let channel = 0; channel < 3; channel++)
    opaque |= ((((colour >> (8 * channel)) & 255) * alpha + MATTE[channel] * (255 - alpha)) / 255) << (8 * channel);
  return opaque;
}

/** Makes every pixel opaque, in place. */
export function flatten(canvas: Canvas): Canvas {
  const { colours } = canvas;
  for (let at = 0; at < colours.length; at++) if (colours[at] >> 24 !== -1) colours[at] = onMatte(colours[at]);
  return canvas;
}

export function cropOf({ width, colours }: Canvas, rect: Rect): Canvas {
  const part = new Int32Array(areaOf(rect));
  for (let y = rect.y1; y < rect.y2; y++)
    part.set(colours.subarray(y * width + rect.x1, y * width + rect.x2), (y - rect.y1) * widthOf(rect));
  return { width: widthOf(rect), height: heightOf(rect), colours: part };
}

export const hexOf = (colour: number): string =>
  colour >>> 24 === 0 ? 'transparent' : `#${Buffer.from([colour, colour >> 8, colour >> 16]).toString('hex')}`;

export const lumaOf = (colour: number): number =>
  (77 * (colour & 255) + 150 * ((colour >> 8) & 255) + 29 * ((colour >> 16) & 255)) >> 8;

/** The largest step in any channel, alpha included. Two transparent pixels are the same, whatever they hide. */
export function difference(a: number, b: number): number {
  if ((a | b) >>> 24 === 0) return 0;
  const red = Math.abs((a & 255) - (b & 255));
  const green = Math.abs(((a >> 8) & 255) - ((b >> 8) & 255));
  const blue = Math.abs(((a >> 16) & 255) - ((b >> 16) & 255));
  return Math.max(red, green, blue, Math.abs((a >>> 24) - (b >>> 24)));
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
