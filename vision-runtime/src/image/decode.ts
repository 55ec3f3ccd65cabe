import type { Metadata, Sharp } from 'sharp';
import { messageOf, VisionError } from '../errors.js';
import { EXTRA_DECODERS, openWithSharp } from './formats.js';
import { checkPixels } from './limits.js';
import { heightOf, type Rect, shifted, widthOf } from './rect.js';

/** Upright 8-bit sRGB, four bytes a pixel, with straight alpha. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** An image whose header has been read and checked. */
export interface Picture {
  width: number;
  height: number;
  format: string;
  header: Metadata;
  /** Upright and in sRGB, for further steps. */
  pipeline(): Sharp;
  pixels(): Promise<Pixels>;
  cropped(rect: Rect): Picture;
}

interface Named {
  name: string;
  bytes: Buffer;
}

const FORMATS = 'PNG, JPEG, WebP, GIF, AVIF, TIFF, SVG, BMP, ICO or HEIC';

async function sniff(bytes: Buffer): Promise<{ ext: string; mime: string } | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  return fileTypeFromBuffer(bytes).catch(() => undefined);
}

async function notAnImage({ name, bytes }: Named, error: unknown): Promise<VisionError> {
  if (error instanceof VisionError) return error;
  const type = await sniff(bytes);
  const start = bytes.subarray(0, 1000).toString();
  const damaged = (format: string): string =>
    `is a truncated, damaged or unsupported ${format} file (${messageOf(error).split('\n')[0]})`;
  let what =
    start.includes('\0') || start.includes('\ufffd') ? 'is not in any known image format' : 'is text, not an image';
  if (bytes.length === 0) what = 'is empty';
  else if (type?.mime.startsWith('image/')) what = damaged(type.ext.toUpperCase());
  else if (/<!doctype html|<html/i.test(start)) what = 'is an HTML page, not an image';
  else if (start.includes('<svg')) what = damaged('SVG');
  else if (type) what = `is a ${type.ext.toUpperCase()} file, not an image`;
  return new VisionError('NOT_AN_IMAGE', `${name} ${what}. Save or export the picture as ${FORMATS}.`);
}

async function open({ bytes, name }: Named): Promise<{ image: Sharp; header: Metadata; format: string }> {
  let failure: unknown;
  try {
    const image = await openWithSharp(bytes);
    const header = await image.metadata();
    if (header.compression !== 'hevc')
      return { image, header, format: header.compression === 'av1' ? 'avif' : header.format };
  } catch (error) {
    failure = error;
  }
  const format = failure ? ((await sniff(bytes))?.ext ?? '') : 'heic';
  const decoded = await EXTRA_DECODERS[format]?.(bytes, name);
  if (!decoded) throw failure;
  const image = await openWithSharp(decoded);
  return { image, header: await image.metadata(), format };
}

export async function openPicture(source: Named): Promise<Picture> {
  const fail = async (error: unknown): Promise<never> => {
    throw await notAnImage(source, error);
  };
  const { image, header, format } = await open(source).catch(fail);
  const whole = { x1: 0, y1: 0, x2: header.autoOrient.width, y2: header.autoOrient.height };
  checkPixels(whole.x2, whole.y2, source.name);

  function view(rect: Rect): Picture {
    const [width, height] = [widthOf(rect), heightOf(rect)];
    const pipeline = (): Sharp =>
      (rect === whole
        ? image.clone()
        : image.clone().extract({ left: rect.x1, top: rect.y1, width, height })
      ).toColourspace('srgb');
    return {
      width,
      height,
      format,
      header,
      pipeline,
      pixels: async () => ({ width, height, data: await pipeline().ensureAlpha().raw().toBuffer().catch(fail) }),
      cropped: (part) => view(shifted(part, rect.x1, rect.y1)),
    };
  }
  return view(whole);
}
