import type { Rect } from '../image/rect.js';

/** One axis of a resampling: output `n` is centred on `start + (n + 0.5) / scale` of the source. */
export interface Axis {
  start: number;
  scale: number;
  length: number;
}

/** A scratch array that is kept between calls, since a screen has hundreds of small things to scale. */
function reusable(): (length: number) => Float32Array {
  let kept = new Float32Array(0);
  return (length) => {
    if (kept.length < length) kept = new Float32Array(2 * length);
    return kept;
  };
}

const [acrossWeights, downWeights, sourceLine, output] = Array.from({ length: 4 }, reusable);

const radiusOf = ({ scale }: Axis): number => Math.max(1, 0.85 / scale);

/** For each output: its first source, counted from `origin`, and then the weights of `taps` sources from there. */
function weigh(axis: Axis, origin: number, taps: number, weights: Float32Array): void {
  const radius = radiusOf(axis);
  for (let at = 0, slot = 0; at < axis.length; at++, slot += taps + 1) {
    const centre = axis.start + (at + 0.5) / axis.scale - 0.5 - origin;
    const first = Math.floor(centre - radius) + 1;
    let total = 0;
    weights[slot] = first;
    for (let tap = 1; tap <= taps; tap++)
      total += weights[slot + tap] = Math.max(0, radius - Math.abs(first + tap - 1 - centre));
    for (let tap = 1; tap <= taps; tap++) weights[slot + tap] /= total;
  }
}

function addRow(line: Float32Array, shift: number, levels: Uint8Array, from: number, to: number, weight: number): void {
  for (let at = from; at < to; at++) line[at + shift] += weight * levels[at];
}

function scaleRow(
  line: Float32Array,
  weights: Float32Array,
  taps: number,
  out: Float32Array,
  from: number,
  to: number,
): void {
  for (let at = from, slot = 0; at < to; at++, slot += taps + 1) {
    const first = weights[slot] | 0;
    let total = weights[slot + 1] * line[first] + weights[slot + 2] * line[first + 1];
    for (let tap = 2; tap < taps; tap++) total += weights[slot + 1 + tap] * line[first + tap];
    out[at] = total;
  }
}

/**
 * Scales a byte map, shrinking by the mean of each output's footprint and enlarging linearly. All outside `within`
 * counts as zero. The result, row by row, is overwritten by the next call.
 */
export function resample(levels: Uint8Array, width: number, within: Rect, across: Axis, down: Axis): Float32Array {
  const acrossTaps = Math.ceil(2 * radiusOf(across));
  const downTaps = Math.ceil(2 * radiusOf(down));
  const origin = Math.floor(across.start - acrossTaps);
  const span = Math.ceil(across.length / across.scale) + 2 * acrossTaps + 2;
  const xs = acrossWeights(across.length * (acrossTaps + 1));
  const ys = downWeights(down.length * (downTaps + 1));
  weigh(across, origin, acrossTaps, xs);
  weigh(down, 0, downTaps, ys);
  const line = sourceLine(span);
  const out = output(across.length * down.length);
  const from = Math.max(within.x1, origin);
  const to = Math.min(within.x2, origin + span);
  for (let y = 0, slot = 0; y < down.length; y++, slot += downTaps + 1) {
    line.fill(0, 0, span);
    for (let tap = 0, row = ys[slot] | 0; tap < downTaps; tap++, row++) {
      if (row >= within.y1 && row < within.y2 && ys[slot + 1 + tap] > 0)
        addRow(line, -origin - row * width, levels, row * width + from, row * width + to, ys[slot + 1 + tap]);
    }
    scaleRow(line, xs, acrossTaps, out, y * across.length, (y + 1) * across.length);
  }
  return out;
}

export function peakOf(values: Float32Array, from: number, to: number): number {
  let peak = 1;
  for (let at = from; at < to; at++) if (values[at] > peak) peak = values[at];
  return peak;
}

/** Writes the rows of `scaled`, times `gain`, into a sheet whose rows are `stride` apart. */
export function paste(
  scaled: Float32Array,
  width: number,
  height: number,
  gain: number,
  sheet: Uint8Array,
  stride: number,
): void {
  for (let y = 0, at = 0; y < height; y++)
    for (let target = y * stride, end = target + width; target < end; target++)
      sheet[target] = Math.min(255, (scaled[at++] * gain) | 0);
}
