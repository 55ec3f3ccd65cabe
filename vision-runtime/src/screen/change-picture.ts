import { clipped, padded, shifted } from '../image/rect.js';
import type { Canvas } from '../pixels/colour.js';
import { Sketch } from '../pixels/sketch.js';
import type { Change } from './change.js';

// Opaque words, blue first.
const MARKS: Record<Change['kind'], number> = {
  moved: 0xffeb6325,
  added: 0xff4aa316,
  removed: 0xff2626dc,
  recolored: 0xffd326c0,
  text: 0xff0c58ea,
  resized: 0xffb29108,
  changed: 0xffed3a7c,
};

/** The later picture, faded except where it changed, with each change boxed and named. */
export async function drawChanges({ width, height, colours }: Canvas, changes: Change[]): Promise<Buffer> {
  const faded = new Int32Array(colours.length);
  // A quarter of each channel, on near-white.
  for (let at = 0; at < faded.length; at++) faded[at] = ((colours[at] >> 2) & 0x3f3f3f) + (0xffb8b8b8 | 0);
  for (const { rect } of changes) {
    const { x1, y1, x2, y2 } = clipped(padded(rect, 4), { width, height });
    for (let y = y1; y < y2 && x1 < x2; y++)
      faded.set(colours.subarray(y * width + x1, y * width + x2), y * width + x1);
  }
  const sketch = new Sketch({ width, height, data: new Uint8Array(faded.buffer) });
  for (const { kind, rect, dx = 0, dy = 0 } of changes) {
    if (kind === 'moved' && Math.hypot(dx, dy) > 100) sketch.outline(shifted(rect, -dx, -dy), 0xfffdc593);
    sketch.outline(padded(rect, 2), MARKS[kind]);
  }
  await Promise.all(
    changes.map(({ kind, rect }, at) => sketch.label(`${at + 1} ${kind}`, padded(rect, 2), MARKS[kind])),
  );
  return sketch.png();
}
