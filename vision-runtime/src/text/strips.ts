import spec from '../../models/reader.json' with { type: 'json' };
import { clipped } from '../image/rect.js';
import type { Canvas } from '../pixels/colour.js';
import { paste, peakOf, resample } from '../pixels/resample.js';
import type { Ink } from './ink.js';
import type { Frame, Segment } from './segments.js';

/** Blank columns between two strips of a row, as in training. */
const GAP = 20;
/** Rows this wide keep the network's activations in the processor's cache, and share out evenly between cores. */
const ROW_WIDTH = 1024;
const MARGIN = 0.35;

/** A segment under one of its frames, scaled to the reader's height. */
export interface Strip extends Frame {
  segment: Segment;
  canvas: Canvas;
  ink: Ink;
  /** The picture's x at the strip's left edge. */
  left: number;
  /** Strip pixels per picture pixel. */
  scale: number;
  width: number;
  row: number;
  /** Where it starts in its row. */
  offset: number;
}

export interface FoundText {
  canvas: Canvas;
  ink: Ink;
  segments: Segment[];
}

export interface Sheet {
  strips: Strip[];
  widths: number[];
  /** The rows, one after another. */
  bytes: Uint8Array;
}

function draw({ ink, segment, left, baseline, scale, width }: Strip, sheet: Uint8Array, stride: number): void {
  // The margins stay blank, so that a border or an icon just outside the segment is not read.
  const within = clipped({ x1: segment.x1 - 1, y1: 0, x2: segment.x2 + 1, y2: ink.height }, ink);
  const down = { start: baseline - spec.baseline / scale, scale, length: spec.height };
  const scaled = resample(ink.levels, ink.width, within, { start: left, scale, length: width }, down);
  // Brighter lines above and below must not dim this one.
  const peak = peakOf(scaled, (spec.baseline - spec.ascent) * width, (spec.baseline + 3) * width);
  paste(scaled, width, spec.height, 255 / Math.max(peak, 0.6 * segment.peak), sheet, stride);
}

const roundUp = (value: number): number => 4 * Math.ceil(value / 4);

/** Packs every segment's strips into rows for the reader. */
export function drawSheet(found: FoundText[]): Sheet {
  const widths: number[] = [];
  const all = found.flatMap(({ canvas, ink, segments }) => segments.map((segment) => ({ canvas, ink, segment })));
  const strips = all.flatMap(({ canvas, ink, segment }) =>
    segment.frames.map(({ baseline, ascent }): Strip => {
      const scale = spec.ascent / ascent;
      const left = segment.x1 - MARGIN * ascent;
      const width = roundUp((segment.x2 + MARGIN * ascent - left) * scale);
      const used = widths.at(-1);
      const offset = used === undefined || used + width > ROW_WIDTH ? 0 : used + GAP;
      const row = widths.length - (offset ? 1 : 0);
      widths[row] = offset + width;
      return { segment, canvas, ink, baseline, ascent, left, scale, width, row, offset };
    }),
  );
  let size = 0;
  const starts = widths.map((width) => {
    size += width * spec.height;
    return size - width * spec.height;
  });
  const bytes = new Uint8Array(size);
  for (const strip of strips) draw(strip, bytes.subarray(starts[strip.row] + strip.offset), widths[strip.row]);
  return { strips, widths, bytes };
}
