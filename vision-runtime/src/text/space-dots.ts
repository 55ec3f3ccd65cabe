import { boundsOf, heightOf, overlapX, padded, widthOf } from '../image/rect.js';
import type { Blob } from './blobs.js';
import { erase, type Ink } from './ink.js';
import type { Segment } from './segments.js';
import { indexOf } from './spatial.js';

/** A dot halfway up the line, fainter than the letters and alone in its column. */
function isSpaceDot(blob: Blob, { frames: [{ baseline, ascent }], blobs, peak }: Segment): boolean {
  const lift = (baseline - (blob.y1 + blob.y2) / 2) / ascent;
  return (
    Math.max(widthOf(blob), heightOf(blob)) <= Math.max(2, 0.33 * ascent) &&
    widthOf(blob) <= heightOf(blob) + 1 &&
    lift > 0.22 &&
    lift < 0.62 &&
    blob.peak < 0.62 * peak &&
    blobs.every((other) => other === blob || overlapX(other, blob) < -0.1 * ascent)
  );
}

/** Editors show spaces as faint dots, always in a selection and on request elsewhere. */
export function eraseSpaceDots(segments: Segment[], blobs: Blob[], ink: Ink): Segment[] {
  const near = indexOf(blobs.filter((blob) => blob.pixels < 100 && Math.abs(widthOf(blob) - heightOf(blob)) < 2));
  for (const segment of segments) {
    const dots = near(segment).filter((blob) => isSpaceDot(blob, segment));
    const rest = dots.length > 0 ? segment.blobs.filter((blob) => !dots.includes(blob)) : [];
    if (rest.length === 0) continue;
    for (const dot of dots) erase(ink, padded(dot, 1));
    const { x1, x2 } = boundsOf(rest);
    if (dots.some((dot) => dot.x1 === segment.x1)) segment.x1 = x1;
    if (dots.some((dot) => dot.x2 === segment.x2)) segment.x2 = x2;
    segment.blobs = rest;
  }
  return segments;
}
