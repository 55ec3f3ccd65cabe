import type { Sharp } from 'sharp';
import type { Picture } from '../image/decode.js';
import type { Store } from '../image/store.js';
import type { RawImage } from '../worker/protocol.js';

/** The picture on white, shrunk if it has more than `mostPixels`. */
export function opaqueWithin(picture: Picture, mostPixels: number): Sharp {
  const shrink = Math.min(1, Math.sqrt(mostPixels / (picture.width * picture.height)));
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * shrink)));
  return picture.pipeline().flatten({ background: '#fff' }).resize(width, height, { fit: 'fill' });
}

/** Hands an opaque picture to a worker as RGB bytes in a private file. */
export async function withRawImage<T>(image: Sharp, store: Store, use: (raw: RawImage) => Promise<T>): Promise<T> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return store.withScratchFile(data, (file) => use({ file, width: info.width, height: info.height }));
}
