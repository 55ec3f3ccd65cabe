import spec from '../../models/reader.json' with { type: 'json' };
import { areaOf, heightOf, overlapX, widthOf } from '../image/rect.js';
import type { Blob } from './blobs.js';
import type { Character } from './decode.js';
import type { Frame, Segment } from './segments.js';
import type { Strip } from './strips.js';

/** A caret is taller than this, and a divider fainter. */
function isBar(blob: Blob, segment: Segment, { baseline, ascent }: Frame): boolean {
  return (
    heightOf(blob) > 1.1 * ascent &&
    heightOf(blob) < 1.55 * ascent &&
    widthOf(blob) <= Math.max(2, 0.25 * ascent) &&
    blob.y2 > baseline &&
    blob.pixels > 0.85 * areaOf(blob) &&
    blob.peak > 100 &&
    segment.blobs.every((other) => other === blob || overlapX(other, blob) < -0.5 * ascent)
  );
}

/** Away from words, the reader cannot tell a `|` from a caret or a border. Its measurements can. */
export function withBars(characters: Character[], strip: Strip): Character[] {
  if (characters.some(({ text }) => /\p{L}/u.test(text))) return characters;
  return strip.segment.blobs
    .filter((blob) => strip.segment.frames.some((frame) => isBar(blob, strip.segment, frame)))
    .reduce((read, blob) => {
      const x = (blob.x1 + blob.x2) / 2;
      const there = read.filter((each) => Math.abs(each.x - x) < 0.5 * strip.ascent);
      if (there.some(({ text }) => text !== spec.notText && text !== '|')) return read;
      const bar = { text: '|', x, spaceBefore: true, confidence: 0.95, rivals: [] };
      return [...read.filter((each) => !there.includes(each)), bar].sort((a, b) => a.x - b.x);
    }, characters);
}
