import * as z from 'zod';
import { openPicture, type Picture } from '../image/decode.js';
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

export const imageLine = ({ handle, width, height }: OpenImage['summary']): string =>
  `Image ${handle}, ${width}x${height}`;
