import { clipped, heightOf, padded, shifted, widthOf } from '../image/rect.js';
import { bytesOf, type Canvas, cropOf } from '../pixels/colour.js';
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

/** A quarter of each channel, on near-white. */
function fade(colours: Int32Array): void {
  for (let at = 0; at < colours.length; at++) colours[at] = ((colours[at] >> 2) & 0x3f3f3f) + (0xffb8b8b8 | 0);
}

/** The later picture, faded except where it changed, with each change boxed and named. It draws on `canvas` itself. */
export async function drawChanges(canvas: Canvas, changes: Change[]): Promise<Buffer> {
  const { width, height, colours } = canvas;
  const areas = changes
    .map(({ rect }) => clipped(padded(rect, 4), canvas))
    .filter((area) => widthOf(area) > 0 && heightOf(area) > 0);
  const spared = areas.map((area) => cropOf(canvas, area).colours);
  fade(colours);
  areas.forEach((area, at) => {
    const length = widthOf(area);
    for (let row = 0; row < heightOf(area); row++)
      colours.set(spared[at].subarray(row * length, (row + 1) * length), (area.y1 + row) * width + area.x1);
  });
  const sketch = new Sketch({ width, height, data: bytesOf(canvas) });
  for (const { kind, rect, dx = 0, dy = 0 } of changes) {
    if (kind === 'moved' && Math.hypot(dx, dy) > 100) sketch.outline(shifted(rect, -dx, -dy), 0xfffdc593);
    sketch.outline(padded(rect, 2), MARKS[kind]);
  }
  // In turn, so that labels that overlap come out the same every time.
  for (const [at, { kind, rect }] of changes.entries())
    await sketch.label(`${at + 1} ${kind}`, padded(rect, 2), MARKS[kind]);
  return sketch.png();
}
