import type { Sharp } from 'sharp';
import type { Picture } from './decode.js';

/** The picture on white, shrunk if it has more than `mostPixels`. */
export function opaqueWithin(picture: Picture, mostPixels: number): Sharp {
  const shrink = Math.min(1, Math.sqrt(mostPixels / (picture.width * picture.height)));
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * shrink)));
  return picture.pipeline().flatten({ background: '#fff' }).resize(width, height, { fit: 'fill' });
}
