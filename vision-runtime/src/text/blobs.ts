import { areaOf, heightOf, type Rect, widthOf } from '../image/rect.js';
import { Runs } from '../pixels/runs.js';
import type { Ink } from './ink.js';
import { invertBlock } from './inverse.js';
import { RuleEraser } from './rules.js';

/** The faintest ink that counts. */
const FLOOR = 11;
/** A blob's halo, below this share of its darkest pixel, would tie it to its neighbours. */
const CORE = 0.28;

/** Connected ink: a letter, a few that touch, a dot or an icon. */
export interface Blob extends Rect {
  pixels: number;
  peak: number;
  /** Where its letters stand, if it has any. */
  baseline: number;
}

interface Labelled {
  runs: Runs;
  blobs: Blob[];
  /** For each run, its index in `blobs`. */
  owner: Int32Array;
}

function label(runs: Runs): Labelled {
  runs.connect();
  const { x1, x2, y } = runs;
  const blobs: Blob[] = [];
  const owner = new Int32Array(runs.count);
  for (let run = 0; run < runs.count; run++) {
    const root = runs.root(run);
    if (root === run)
      owner[run] = blobs.push({ x1: x1[run], y1: y[run], x2: 0, y2: 0, pixels: 0, peak: 0, baseline: 0 }) - 1;
    else owner[run] = owner[root];
    const blob = blobs[owner[run]];
    blob.x1 = Math.min(blob.x1, x1[run]);
    blob.x2 = Math.max(blob.x2, x2[run]);
    blob.y2 = blob.baseline = y[run] + 1;
    blob.pixels += x2[run] - x1[run];
  }
  return { runs, blobs, owner };
}

function measurePeaks({ runs, blobs, owner }: Labelled, { width, levels }: Ink): void {
  for (let run = 0; run < runs.count; run++) {
    const blob = blobs[owner[run]];
    const row = runs.y[run] * width;
    let { peak } = blob;
    for (let at = row + runs.x1[run], end = row + runs.x2[run]; at < end; at++)
      if (levels[at] > peak) peak = levels[at];
    blob.peak = peak;
  }
}

/** Returns the blobs that were frames: what is left of them is corners, not letters. */
function eraseRules({ runs, blobs, owner }: Labelled, ink: Ink): Set<Blob> {
  const eraser = new RuleEraser(ink);
  const [across, down] = [new Set<Blob>(), new Set<Blob>()];
  for (let run = 0; run < runs.count; run++) {
    const blob = blobs[owner[run]];
    const x1 = runs.x1[run];
    const x2 = runs.x2[run];
    const y = runs.y[run];
    const height = heightOf(blob);
    if (height < 44 && widthOf(blob) < 1.5 * height) continue;
    // A line on its own may be text, such as a row of underscores; line finding decides.
    if (x2 - x1 > 24 && height > 4 && eraser.checkRow(blob, x1, x2, y)) {
      across.add(blob);
      if (y < blob.y1 + 0.25 * height) down.add(blob);
    }
    if (height < 44 && !down.has(blob)) continue;
    for (let x = x1; x < x2; x++) if (eraser.checkColumn(blob, x, y, FLOOR)) down.add(blob);
  }
  eraser.wipe();
  return new Set([...across].filter((blob) => down.has(blob)));
}

/** In a whole word the descenders are a few thin strokes below the last well-filled row. */
function wordBaseline(blob: Blob, { width, levels }: Ink): number {
  const rows = Array.from({ length: heightOf(blob) }, (_, row) => {
    let sum = 0;
    for (let at = (blob.y1 + row) * width + blob.x1, end = at + widthOf(blob); at < end; at++) sum += levels[at];
    return sum;
  });
  const filled = 0.4 * Math.max(...rows);
  const baseline = rows.findLastIndex((sum) => sum >= filled) + 1;
  return baseline > 0.6 * rows.length ? blob.y1 + baseline : blob.y2;
}

export function findBlobs(ink: Ink): Blob[] {
  const faint = new Runs();
  faint.addRowsAbove(FLOOR, ink.levels, ink.width, Array(ink.height).keys());
  const loose = label(faint);
  const inverted = new Set(loose.blobs.filter((blob) => invertBlock(blob, ink)));
  const frames = eraseRules(loose, ink);
  measurePeaks(loose, ink);

  const cores = new Runs();
  const inFrame: number[] = [];
  for (let run = 0; run < faint.count; run++) {
    const blob = loose.blobs[loose.owner[run]];
    const first = cores.count;
    // The gaps between an inverted blob's runs are ink now.
    const bridged =
      inverted.has(blob) && loose.owner[run + 1] === loose.owner[run] && faint.y[run + 1] === faint.y[run];
    const end = bridged ? faint.x1[run + 1] : faint.x2[run];
    cores.addAbove(
      Math.max(FLOOR, Math.ceil(CORE * blob.peak)),
      ink.levels,
      ink.width,
      faint.x1[run],
      end,
      faint.y[run],
    );
    if (cores.count > first && frames.has(blob)) inFrame.push(first);
  }
  const tight = label(cores);
  measurePeaks(tight, ink);
  const scraps = new Set(inFrame.map((run) => tight.blobs[tight.owner[run]]));
  const isCorner = (blob: Blob): boolean =>
    scraps.has(blob) && (blob.pixels < 1.6 * (widthOf(blob) + heightOf(blob)) || blob.pixels < 0.2 * areaOf(blob));
  const blobs = tight.blobs.filter((blob) => !isCorner(blob));
  for (const blob of blobs) {
    if (widthOf(blob) > 1.3 * heightOf(blob) && heightOf(blob) > 6 && heightOf(blob) < 200)
      blob.baseline = wordBaseline(blob, ink);
  }
  return blobs;
}
