import {
  areaOf,
  boundsOf,
  contains,
  grow,
  heightOf,
  overlapX,
  overlapY,
  padded,
  type Rect,
  widthOf,
} from '../image/rect.js';
import { leastBy, median, quantile, splitWhere, sum } from '../statistics.js';
import type { Blob } from './blobs.js';
import { erase, type Ink } from './ink.js';
import { indexOf } from './spatial.js';
import { LARGEST_LETTER } from './surfaces.js';

/** Where a line of text stands, and how far its capitals rise. */
export interface Frame {
  baseline: number;
  ascent: number;
}

/** Ink that is read as one strip: a line, or the part of it between two wide gaps. */
export interface Segment extends Rect {
  /** More than one when its own shape does not settle it; the reader then tries each. */
  frames: Frame[];
  blobs: Blob[];
  peak: number;
}

interface Seed extends Rect, Frame {
  blobs: Blob[];
}

const SMALLEST_LETTER = 5;
/** The widest gap inside a segment, in ascents: a monospace space between two narrow characters fits. */
const REACH = 2.3;

const isFlat = (blob: Blob): boolean => widthOf(blob) > 24 && heightOf(blob) <= Math.max(4, widthOf(blob) / 40);
const isUpright = (blob: Blob): boolean => widthOf(blob) * 5 < heightOf(blob);
const rise = (blob: Blob): number => blob.baseline - blob.y1;

/** The rise of the tallest letters among blobs in left-to-right order. An icon at either end does not count. */
function ascentOf(blobs: Blob[]): number {
  const isIcon = (blob: Blob, at: number): boolean => {
    const beside = at === 0 ? blobs[1] : at === blobs.length - 1 ? blobs[at - 1] : undefined;
    return (
      blobs.length > 2 &&
      beside !== undefined &&
      widthOf(blob) > 0.8 * heightOf(blob) &&
      -overlapX(blob, beside) > 0.25 * heightOf(blob)
    );
  };
  const rises = blobs.filter((blob, at) => !isIcon(blob, at)).map(rise);
  const tallest = 1.7 * quantile(rises, 0.35);
  return quantile(
    rises.filter((each) => each <= tallest),
    0.96,
  );
}

function toSeed(blobs: Blob[]): Seed {
  const { x1, y1, x2, y2 } = boundsOf(blobs);
  return { x1, y1, x2, y2, baseline: median(blobs.map((blob) => blob.baseline)), ascent: ascentOf(blobs), blobs };
}

/** Chains letters that stand on one baseline. A chain keeps its first baseline, so it cannot drift into the next line. */
function findSeeds(blobs: Blob[]): Seed[] {
  const chains: Blob[][] = [];
  const open = new Map<number, Blob[]>();
  const letters = blobs.filter(
    (blob) => rise(blob) >= SMALLEST_LETTER && heightOf(blob) <= LARGEST_LETTER && !isFlat(blob),
  );
  for (const blob of letters.sort((a, b) => a.x1 - b.x1)) {
    const slack = Math.max(1, Math.round(rise(blob) / 20));
    let chain: Blob[] | undefined;
    for (let y = blob.baseline - slack; y <= blob.baseline + slack; y++) {
      const candidate = open.get(y);
      const last = candidate?.at(-1);
      if (!candidate || !last) continue;
      const [low, high] = [Math.min(rise(last), rise(blob)), Math.max(rise(last), rise(blob))];
      if (high <= 1.7 * low && blob.x1 - last.x2 <= REACH * high && candidate.length > (chain?.length ?? 0))
        chain = candidate;
    }
    if (chain) chain.push(blob);
    else open.set(blob.baseline, chains[chains.push([blob]) - 1]);
  }
  return chains.map(toSeed);
}

const letterCount = ({ blobs }: Seed): number =>
  sum(blobs.map((blob) => (isUpright(blob) ? 0.4 : Math.max(1, widthOf(blob) / heightOf(blob)))));

/** Roughly how many different characters these are, by how much ink each has. */
const shapeCount = (blobs: Blob[], ascent: number): number =>
  new Set(blobs.map((blob) => Math.round((8 * blob.pixels) / ascent ** 1.5))).size;

/** A few blobs, or one mark repeated, give no frame to trust. */
const isSolid = (seed: Seed): boolean => letterCount(seed) >= 3.5 && shapeCount(seed.blobs, seed.ascent) > 1;

/** Quotes and short letters are small too, but a whole word of them keeps to the line and to the usual x-height. */
function isSmallerPrint(words: Seed | undefined, line: Rect, { baseline, ascent }: Frame): boolean {
  if (!words) return false;
  const hangsFromTop = Math.abs(words.y1 - baseline + ascent) < 0.25 * ascent;
  if (hangsFromTop && -overlapX(words, line) < 1.5 * ascent && words.blobs.length < 9) return false;
  const offLine = Math.abs(words.baseline - baseline) > Math.max(2, 0.15 * ascent);
  const isWord = shapeCount(words.blobs, words.ascent) > 2 && overlapX(words, line) < widthOf(words);
  return words.ascent < ascent * (isWord ? (offLine ? 0.7 : 0.58) : 0.45);
}

const bandOf = (rect: Rect, { baseline, ascent }: Frame): Rect => ({
  x1: rect.x1,
  y1: baseline - ascent,
  x2: rect.x2,
  y2: baseline,
});

class SegmentFinder {
  private readonly near: (area: Rect) => Blob[];
  private readonly taken = new Set<Blob>();
  /** The words that a blob stands among, which keep it from a larger neighbour. */
  private readonly words = new Map<Blob, Seed>();

  constructor(
    private readonly blobs: Blob[],
    private readonly ink: Ink,
  ) {
    this.near = indexOf(blobs);
  }

  find(): Segment[] {
    this.dropOutlines();
    const seeds = findSeeds(this.blobs.filter((blob) => !this.taken.has(blob)));
    this.noteWords(seeds.filter(isSolid));
    const ranked = seeds
      .map((seed) => ({ seed, weight: letterCount(seed) * Math.min(seed.ascent, 20) * (this.hangs(seed) ? 0.1 : 1) }))
      .sort((a, b) => b.weight - a.weight);
    const solid: Segment[] = [];
    for (const { seed } of ranked) {
      const free = this.remainder(seed);
      if (free && isSolid(free)) solid.push(this.gather(free, free, true));
    }
    const solidNear = indexOf(solid);
    const segments = [...solid];
    for (const { seed } of ranked) {
      const free = this.remainder(seed);
      const segment = free && this.placeLoose(free, solidNear, free);
      if (segment) segments.push(segment);
    }
    for (const blob of this.blobs) {
      const segment = !this.taken.has(blob) && !isFlat(blob) && this.placeLoose({ ...blob, blobs: [blob] }, solidNear);
      if (segment) segments.push(segment);
    }
    for (const segment of solid) this.doubtSmallPrint(segment, solidNear);
    for (const blob of this.blobs)
      if (!this.taken.has(blob) && (isFlat(blob) || isUpright(blob))) erase(this.ink, padded(blob, 0));
    // A few marks within a line are read with it.
    const isWithin = (marks: Segment): boolean =>
      marks.blobs.length < 5 && solidNear(marks).some((line) => line !== marks && contains(line, marks));
    return segments.filter((segment) => !isWithin(segment));
  }

  private noteWords(seeds: Seed[]): void {
    for (const seed of seeds) {
      for (const blob of this.near(bandOf(seed, seed)))
        if (heightOf(blob) < 1.5 * seed.ascent && seed.ascent > (this.words.get(blob)?.ascent ?? 0))
          this.words.set(blob, seed);
    }
    for (const seed of seeds) for (const blob of seed.blobs) this.words.set(blob, seed);
  }

  /** Descenders and brackets line up too, a little below the words that they stand among. */
  private hangs(seed: Seed): boolean {
    if (!isSolid(seed)) return false;
    const above = this.near(bandOf(seed, seed)).filter((blob) => {
      const lift = (seed.baseline - blob.baseline) / seed.ascent;
      return lift > 0.12 && lift < 0.4 && rise(blob) > 0.4 * seed.ascent;
    });
    return above.length >= seed.blobs.length;
  }

  private remainder(seed: Seed): Seed | undefined {
    const free = seed.blobs.filter((blob) => !this.taken.has(blob));
    if (free.length === 0) return undefined;
    const parts = splitWhere(free, (blob, part) => blob.x1 - part[part.length - 1].x2 > 2 * REACH * seed.ascent);
    return free.length === seed.blobs.length ? seed : toSeed(parts[0]);
  }

  /** The outline of a button or a key is no part of its label. */
  private dropOutlines(): void {
    for (const blob of this.blobs) {
      if (heightOf(blob) < 14 || widthOf(blob) < 14 || blob.pixels > 0.3 * areaOf(blob)) continue;
      const inside = padded(blob, -2);
      const held = this.near(inside).filter((other) => contains(inside, other) && heightOf(other) >= SMALLEST_LETTER);
      if (held.length > (widthOf(blob) < 1.15 * heightOf(blob) ? 1 : 0)) this.taken.add(blob);
    }
  }

  /** Grows `start` sideways over every blob that sits in the frame. */
  private gather(start: Rect & { blobs: Blob[] }, frame: Frame, mayGrow = false): Segment {
    const { baseline, ascent } = frame;
    const peak = median(start.blobs.map((blob) => blob.peak));
    const box = boundsOf(start.blobs);
    const [top, bottom] = [baseline - 1.4 * ascent, baseline + 0.42 * ascent];
    const members = [...start.blobs];
    for (const blob of members) this.taken.add(blob);
    const reach = REACH * ascent;
    const admit = (blob: Blob): void => {
      if (this.taken.has(blob) || -overlapX(blob, box) > reach) return;
      const [height, middle] = [heightOf(blob), (blob.y1 + blob.y2) / 2];
      if ((blob.peak < 0.2 * peak && blob.peak < 45) || isSmallerPrint(this.words.get(blob), box, frame)) return;
      if (
        isFlat(blob) &&
        (widthOf(blob) > 100 * ascent ||
          middle < baseline - 0.85 * ascent ||
          // Under letters it is an underline; under another bar, part of a ligature.
          members.some((member) => overlapX(member, blob) > 3 && widthOf(member) < 4 * heightOf(member)))
      )
        return;
      if (
        isUpright(blob) &&
        height > 1.45 * ascent &&
        (blob.peak < 0.45 * peak || (height > 1.9 * ascent && widthOf(blob) <= 2 && blob.peak < 0.8 * peak))
      )
        return;
      if (height <= 2.05 * ascent) {
        if (middle < top + 0.12 * ascent || middle > bottom - 0.03 * ascent) return;
        if (height > 0.9 * ascent && overlapY(blob, bandOf(blob, frame)) < 0.45 * ascent) return;
        this.taken.add(blob);
        members.push(blob);
        grow(box, blob);
      } else if (
        height < 7 * ascent &&
        overlapY(blob, bandOf(blob, frame)) > 0.6 * ascent &&
        (widthOf(blob) < 1.3 * ascent || -overlapX(blob, box) < 0.4 * ascent)
      ) {
        // Letters of two lines that touch belong to both.
        if (widthOf(blob) < 8 * ascent && blob.peak > 0.45 * peak) grow(box, bandOf(blob, frame));
      }
    };
    for (let searched = { x1: box.x2, x2: box.x1 }; box.x1 < searched.x1 || box.x2 > searched.x2; ) {
      const area = { x1: box.x1 - 6 * reach, y1: top, x2: box.x2 + 6 * reach, y2: bottom };
      const found = this.near(area).filter((blob) => !this.taken.has(blob));
      found.sort((a, b) => Number(isFlat(a)) - Number(isFlat(b)) || overlapX(b, box) - overlapX(a, box));
      searched = { x1: box.x1, x2: box.x2 };
      found.forEach(admit);
    }
    // The first few letters may all have been short ones.
    const standing = members
      .filter((blob) => Math.abs(blob.baseline - baseline) <= 1 && rise(blob) > 0.6 * ascent)
      .sort((a, b) => a.x1 - b.x1);
    const whole = mayGrow && standing.length > 0 ? ascentOf(standing) : ascent;
    if (whole > 1.1 * ascent) return this.gather({ ...box, blobs: members }, { baseline, ascent: whole });
    return { x1: box.x1, y1: box.y1, x2: box.x2, y2: box.y2, frames: [{ baseline, ascent }], blobs: members, peak };
  }

  /** The frame that the text around would give to a mark at `rect`: the same row's, or one a whole number of lines away. */
  private borrowFrame(
    rect: Rect,
    solidNear: (area: Rect) => Segment[],
    smallest: number,
  ): { frame: Frame; peak: number } | undefined {
    const middle = (rect.y1 + rect.y2) / 2;
    const size = Math.max(12, Math.min(40, 2 * heightOf(rect)));
    const around = solidNear(padded(rect, 70 * size, 8 * size)).filter(({ frames }) => frames[0].ascent >= smallest);
    const cost = (other: Segment): number =>
      Math.max(0, -overlapX(rect, other)) / 12 + Math.abs((other.y1 + other.y2) / 2 - middle);
    const nearest = leastBy(around, cost);
    if (!nearest) return undefined;
    const { baseline, ascent } = nearest.frames[0];
    const column = around.filter(
      (other) => overlapX(other, nearest) > 0 && Math.abs(other.frames[0].ascent - ascent) < 0.2 * ascent,
    );
    const steps = column
      .map((other) => Math.abs(other.frames[0].baseline - baseline))
      .filter((step) => step > 1.2 * ascent);
    const step = Math.min(...steps);
    const pitch = step < 7 * ascent ? step / Math.max(1, Math.round(step / ascent / 2 + 0.1)) : 1.75 * ascent;
    const lines = Math.round((middle - (baseline - 0.36 * ascent)) / pitch);
    return Math.abs(lines) > 4
      ? undefined
      : { frame: { baseline: baseline + lines * pitch, ascent }, peak: nearest.peak };
  }

  /** Places a few letters, a bracket or a lone mark. `own` is the frame that its own size suggests. */
  private placeLoose(
    start: Rect & { blobs: Blob[] },
    solidNear: (area: Rect) => Segment[],
    own?: Frame,
  ): Segment | undefined {
    const height = heightOf(start);
    const lender = this.borrowFrame(start, solidNear, height / 1.75);
    const peak = median(start.blobs.map((blob) => blob.peak));
    const onlyBars = start.blobs.every(isUpright);
    if (lender && peak < (onlyBars || !own ? 0.4 : 0.12) * lender.peak && peak < 90) return undefined;
    const fits =
      lender &&
      start.y1 >= lender.frame.baseline - 1.4 * lender.frame.ascent &&
      start.y2 <= lender.frame.baseline + 0.5 * lender.frame.ascent;
    const ownFrames =
      own && !onlyBars && own.ascent > SMALLEST_LETTER ? [{ baseline: own.baseline, ascent: own.ascent }] : [];
    const frames = [...(fits ? [lender.frame] : []), ...ownFrames];
    if (frames.length === 0) return undefined;
    const agree =
      frames.length > 1 &&
      Math.abs(frames[0].baseline - frames[1].baseline) <= 1 &&
      Math.abs(frames[0].ascent / frames[1].ascent - 1) < 0.15;
    return { ...this.gather(start, frames[0]), frames: agree ? ownFrames : frames };
  }

  /** A row of `~` or `^` under large text looks like a line of small print. */
  private doubtSmallPrint(segment: Segment, solidNear: (area: Rect) => Segment[]): void {
    const { ascent } = segment.frames[0];
    const larger = solidNear(padded(segment, 0, 5 * ascent)).some(({ frames }) => frames[0].ascent > 1.4 * ascent);
    const lender =
      larger &&
      shapeCount(segment.blobs, ascent) <= 4 &&
      heightOf(segment) < 1.5 * ascent &&
      this.borrowFrame(segment, solidNear, 1.4 * ascent);
    if (lender) segment.frames.unshift(lender.frame);
  }
}

/** A segment's words, each in the frame that it suggests alone. */
export function partsOf({ blobs, peak }: Segment, ascent: number): Segment[] {
  const words = splitWhere(
    blobs.toSorted((a, b) => a.x1 - b.x1),
    (blob, word) => word.every(({ x2 }) => blob.x1 - x2 > 0.7 * ascent),
  );
  return words.flatMap((word) => {
    const seed = leastBy(findSeeds(word), (each) => -letterCount(each));
    return seed
      ? [{ ...boundsOf(word), blobs: word, peak, frames: [{ baseline: seed.baseline, ascent: seed.ascent }] }]
      : [];
  });
}

export const findSegments = (blobs: Blob[], ink: Ink): Segment[] => new SegmentFinder(blobs, ink).find();
