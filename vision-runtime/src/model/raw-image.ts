import type { Sharp } from 'sharp';
import type { Store } from '../image/store.js';
import type { RawImage } from '../worker/protocol.js';

/** Hands an opaque picture to a worker as RGB bytes in a private file. */
export async function withRawImage<T>(image: Sharp, store: Store, use: (raw: RawImage) => Promise<T>): Promise<T> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return store.withScratchFile(data, (file) => use({ file, width: info.width, height: info.height }));
}
