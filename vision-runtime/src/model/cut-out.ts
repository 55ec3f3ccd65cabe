import { readFile } from 'node:fs/promises';
import type { CallOptions } from '../call.js';
import type { Picture } from '../image/decode.js';
import { openWithSharp } from '../image/formats.js';
import { opaqueWithin } from '../image/opaque.js';
import { clipped, grow, heightOf, padded, type Rect, shifted, toBox, widthOf } from '../image/rect.js';
import type { Store } from '../image/store.js';
import type { Workers } from '../worker/workers.js';
import { SAM } from './catalogue.js';
import type { Installer, Kit } from './installer.js';
import { withRawImage } from './raw-image.js';

/** SAM works at 1024 pixels a side. */
const MOST_PIXELS = 2e6;

export const samKit = ({ heavy }: Workers): Kit => ({ repositories: [SAM], worker: heavy });

export interface CutOut {
  png: Buffer;
  rect: Rect;
  confidence: number;
}

/** The object in `box`, from the original pixels, with everything around it transparent. Undefined if there is none. */
export async function cutOut(
  picture: Picture,
  box: Rect,
  { workers, installer, store, ...options }: CallOptions & { workers: Workers; installer: Installer; store: Store },
): Promise<CutOut | undefined> {
  const [source] = await installer.ensure(samKit(workers), options);
  // A small object gets SAM's whole resolution, with enough around it to tell it from its background.
  const around = clipped(padded(box, Math.max(64, widthOf(box), heightOf(box))), picture);
  const part = picture.cropped(around);
  const { mask, confidence } = await withRawImage(opaqueWithin(part, MOST_PIXELS), store, async (image) => {
    const scaled = toBox(shifted(box, -around.x1, -around.y1)).map((edge) => (edge * image.width) / part.width);
    const quality = await workers.heavy.request('cut_out', { network: 'sam', source, image, box: scaled }, options);
    const small = await openWithSharp({ ...image, data: await readFile(image.file), channels: 1 });
    return {
      mask: await small
        .resize(part.width, part.height, { fit: 'fill', kernel: 'linear' })
        .extractChannel(0)
        .raw()
        .toBuffer(),
      confidence: quality,
    };
  });

  const pixels = await part.pixels();
  const kept = { x1: part.width, y1: part.height, x2: 0, y2: 0 };
  for (let y = 0, at = 0; y < part.height; y++) {
    for (let x = 0; x < part.width; x++, at++) {
      if (mask[at] === 0) pixels.data.fill(0, 4 * at, 4 * at + 4);
      else {
        pixels.data[4 * at + 3] *= mask[at] / 255;
        grow(kept, { x1: x, y1: y, x2: x + 1, y2: y + 1 });
      }
    }
  }
  if (widthOf(kept) <= 0) return undefined;
  const png = await (await openWithSharp(pixels))
    .extract({ left: kept.x1, top: kept.y1, width: widthOf(kept), height: heightOf(kept) })
    .png()
    .toBuffer();
  return { png, rect: shifted(kept, around.x1, around.y1), confidence };
}
