import spec from '../../models/reader.json' with { type: 'json' };
import type { Ink } from './ink.js';
import type { Frame, Segment } from './segments.js';

/** Blank columns between two strips of a row, as in training. */
const GAP = 20;
/** Rows this wide keep the network's activations in the processor's cache. */
const ROW_WIDTH = 1536;
const MARGIN = 0.35;

/** A segment under one of its frames, scaled to the reader's height. */
export interface Strip extends Frame {
  segment: Segment;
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
  ink: Ink;
  segments: Segment[];
}

export interface Sheet {
  strips: Strip[];
  widths: number[];
  /** The rows, one after another. */
  bytes: Uint8Array;
}

/** Shrinks by averaging each column's or row's whole footprint, and enlarges linearly. */
function taps(centre: number, scale: number, limit: number): { first: number; weights: number[] } {
  const radius = Math.max(1, 0.85 / scale);
  const first = Math.ceil(centre - radius);
  const weights: number[] = [];
  let total = 0;
  for (let at = first; at <= centre + radius; at++) {
    const weight = 1 - Math.abs(at - centre) / radius;
    total += weight;
    weights.push(at >= 0 && at < limit ? weight : 0);
  }
  return { first, weights: weights.map((weight) => weight / total) };
}

function draw(strip: Strip, bytes: Uint8Array, start: number, stride: number): void {
  const { scale, left, segment } = strip;
  const { width, height, levels } = strip.ink;
  const radius = Math.max(1, 0.85 / scale);
  const origin = Math.floor(left - radius - 1);
  const span = Math.ceil(strip.width / scale + 2 * radius + 4);
  // The margins stay blank, so that a border or an icon just outside the segment is not read.
  const [from, to] = [Math.max(0, segment.x1 - 1, origin), Math.min(width, segment.x2 + 1, origin + span)];
  const rows = new Float32Array(span * spec.height);
  for (let y = 0; y < spec.height; y++) {
    const { first, weights } = taps(strip.baseline + (y + 0.5 - spec.baseline) / scale - 0.5, scale, height);
    for (let tap = 0; tap < weights.length; tap++) {
      const weight = weights[tap];
      if (weight === 0) continue;
      const source = (first + tap) * width;
      const target = y * span - origin;
      for (let x = from; x < to; x++) rows[target + x] += weight * levels[source + x];
    }
  }
  const scaled = new Float32Array(strip.width * spec.height);
  let peak = 1;
  for (let x = 0; x < strip.width; x++) {
    const centre = left + (x + 0.5) / scale - 0.5 - origin;
    let total = 0;
    for (let at = Math.ceil(centre - radius); at <= centre + radius; at++) total += 1 - Math.abs(at - centre) / radius;
    const column = x * spec.height;
    for (let at = Math.ceil(centre - radius); at <= centre + radius; at++) {
      const weight = (1 - Math.abs(at - centre) / radius) / total;
      for (let y = 0; y < spec.height; y++) scaled[column + y] += weight * rows[y * span + at];
    }
    // Brighter lines above and below must not dim this one.
    for (let y = spec.baseline - spec.ascent; y < spec.baseline + 3; y++)
      if (scaled[column + y] > peak) peak = scaled[column + y];
  }
  const gain = 255 / Math.max(peak, 0.6 * segment.peak);
  for (let y = 0; y < spec.height; y++) {
    const target = start + y * stride;
    for (let x = 0; x < strip.width; x++) bytes[target + x] = Math.min(255, scaled[x * spec.height + y] * gain);
  }
}

const roundUp = (value: number): number => 4 * Math.ceil(value / 4);

/** Packs every segment's strips into rows for the reader. */
export function drawSheet(found: FoundText[]): Sheet {
  const widths: number[] = [];
  const all = found.flatMap(({ ink, segments }) => segments.map((segment) => ({ ink, segment })));
  const strips = all.flatMap(({ ink, segment }) =>
    segment.frames.map(({ baseline, ascent }): Strip => {
      const scale = spec.ascent / ascent;
      const left = segment.x1 - MARGIN * ascent;
      const width = roundUp((segment.x2 + MARGIN * ascent - left) * scale);
      const used = widths.at(-1);
      const offset = used === undefined || used + width > ROW_WIDTH ? 0 : used + GAP;
      const row = widths.length - (offset ? 1 : 0);
      widths[row] = offset + width;
      return { segment, ink, baseline, ascent, left, scale, width, row, offset };
    }),
  );
  let size = 0;
  const starts = widths.map((width) => {
    size += width * spec.height;
    return size - width * spec.height;
  });
  const bytes = new Uint8Array(size);
  for (const strip of strips) draw(strip, bytes, starts[strip.row] + strip.offset, widths[strip.row]);
  return { strips, widths, bytes };
}
