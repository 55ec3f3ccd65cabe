import * as z from 'zod';
import { openPicture, type Picture } from '../image/decode.js';
import { type Box, type Rect, toBox } from '../image/rect.js';
import { parseRegion } from '../image/region.js';
import { keepForHandle, readSource, type Source } from '../image/source.js';
import type { ToolContext } from './tool.js';

export const imageInput = {
  path: z.string().optional().describe('Image file, URL, or img: handle'),
  image: z.string().optional().describe('Data URL, in place of path'),
};

export const regionInput = z
  .preprocess((value) => (Array.isArray(value) ? value.join() : value), z.string())
  .describe('"x1,y1,x2,y2" in pixels or 0-1');

export const boxOutput = z.tuple([z.int(), z.int(), z.int(), z.int()]);

export const imageOutput = { handle: z.string(), width: z.int(), height: z.int() };

export interface OpenImage {
  source: Source;
  picture: Picture;
  /** What every result says about its image. */
  summary: { handle: string; width: number; height: number };
}

export async function openImage(input: { path?: string; image?: string }, context: ToolContext): Promise<OpenImage> {
  const source = await readSource(input, { ...context, fetchTimeoutMs: context.settings.fetchTimeoutMs });
  const picture = await openPicture(source);
  return {
    source,
    picture,
    summary: { handle: await keepForHandle(source, context.store), width: picture.width, height: picture.height },
  };
}

/** A region of an image, or all of it. */
export function partOf({ picture }: OpenImage, region?: string): { picture: Picture; rect?: Rect; box: Box } {
  if (!region) return { picture, box: [0, 0, picture.width, picture.height] };
  const rect = parseRegion(region, picture);
  return { picture: picture.cropped(rect), rect, box: toBox(rect) };
}

/** For a tool that makes a picture. The size is the new picture's, and the handle its source's. */
export const madeOutput = { ...imageOutput, path: z.string() };

export const madeLine = ({ handle, path, width, height }: z.infer<z.ZodObject<typeof madeOutput>>): string =>
  `Image ${handle}\nSaved ${path}, ${width}x${height}`;

export const imageLine = ({ handle, width, height }: OpenImage['summary']): string =>
  `Image ${handle}, ${width}x${height}`;
