import { boundsOf, type Rect } from '../image/rect.js';
import { leastBy, splitWhere } from '../statistics.js';
import type { Character } from './decode.js';
import type { Phrase } from './phrases.js';
import type { Frame } from './segments.js';

/** Phrases side by side, left to right. */
export interface Row extends Rect, Frame {
  phrases: Phrase[];
}

const middleOf = ({ baseline, ascent }: Frame): number => baseline - ascent / 2;

export const onOneLine = (a: Frame, b: Frame, slack = 0.55): boolean =>
  Math.min(Math.abs(middleOf(a) - middleOf(b)), Math.abs(a.baseline - b.baseline)) <
  slack * Math.min(a.ascent, b.ascent);

export function toRow(phrases: Phrase[]): Row {
  const { baseline, ascent } = leastBy(phrases, ({ characters }) => -characters.length) ?? phrases[0];
  return { ...boundsOf(phrases), baseline, ascent, phrases: phrases.toSorted((a, b) => a.x1 - b.x1) };
}

export const findRows = (phrases: Phrase[]): Row[] =>
  splitWhere(
    phrases.toSorted((a, b) => middleOf(a) - middleOf(b)),
    (phrase, row) => !onOneLine(phrase, row[0], 0.85) && !onOneLine(phrase, row[row.length >> 1]),
  ).map(toRow);

export const charactersOf = (phrases: Phrase[]): Character[] => phrases.flatMap(({ characters }) => characters);
