import type { Sharp } from 'sharp';
import { checkPixels } from './limits.js';

export interface RawImage {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
  /** Four unless given. */
  channels?: 1 | 3 | 4;
}

/** Loaded on first use, so that a host that never looks at a picture never loads an image library. */
export async function loadSharp(): Promise<typeof import('sharp').default> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp;
}

export async function openWithSharp(input: Uint8Array | RawImage): Promise<Sharp> {
  const sharp = await loadSharp();
  // The pixel limit is checked by the caller, with a better message. Mere warnings come from files that open anywhere.
  if (input instanceof Uint8Array) return sharp(input, { limitInputPixels: false, failOn: 'error', autoOrient: true });
  return sharp(input.data, {
    limitInputPixels: false,
    raw: { width: input.width, height: input.height, channels: input.channels ?? 4 },
  });
}

async function decodeBmp(bytes: Buffer, name: string): Promise<RawImage> {
  if (bytes.readUInt32LE(14) >= 40) checkPixels(bytes.readInt32LE(18), Math.abs(bytes.readInt32LE(22)), name);
  const { decode } = await import('bmp-ts');
  const { width, height, data } = decode(bytes, { toRGBA: true });
  // Most BMP files leave the fourth byte at zero, meaning no alpha at all.
  if (data.every((value, at) => at % 4 !== 3 || value === 0))
    for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return { width, height, data };
}

async function decodeIco(bytes: Buffer): Promise<Uint8Array | RawImage> {
  const { default: decode } = await import('decode-ico');
  const [largest] = decode(bytes).sort((a, b) => b.width - a.width || b.bpp - a.bpp);
  return largest.type === 'png' ? largest.data : largest;
}

async function decodeHeic(bytes: Buffer, name: string): Promise<RawImage> {
  const { width, height } = await (await openWithSharp(bytes)).metadata();
  checkPixels(width, height, name);
  const { default: decode } = await import('heic-decode');
  return decode({ buffer: bytes });
}

/** The formats that sharp's own builds cannot decode, by the extension that their content implies. */
export const EXTRA_DECODERS: Record<
  string,
  ((bytes: Buffer, name: string) => Promise<Uint8Array | RawImage>) | undefined
> = {
  bmp: decodeBmp,
  ico: decodeIco,
  heic: decodeHeic,
};
