import spec from '../../models/reader.json' with { type: 'json' };
import { heightOf, type Rect } from '../image/rect.js';
import { leastBy, shareOf, splitWhere, sum } from '../statistics.js';
import type { ReadRow } from '../worker/protocol.js';
import { withBars } from './bars.js';
import { type Character, decodeStrip, doubtsOf, isWide } from './decode.js';
import { beforeWide, fitCell } from './grid.js';
import { ASCENTS_PER_LINE } from './reading.js';
import type { Frame, Segment } from './segments.js';
import type { Strip } from './strips.js';

/** Words that stand close together on one line: the unit that layout arranges. */
export interface Phrase extends Rect, Frame {
  characters: Character[];
  /** The character width, for text that is plainly monospace; 0 for plainly proportional text. */
  cell?: number;
}

/** What was read in one strip. */
export interface Attempt {
  strip: Strip;
  characters: Character[];
}

/** Centres this many ascents apart have more than one space between them. */
const WIDE_GAP = 2.05;

/** Code has lines of nothing else, so these get the benefit of the doubt. */
const BRACKETS = /^[{}[\]()|;, ]+$/;

export const textOf = (characters: Character[]): string =>
  characters.map(({ text, spaceBefore }, at) => (spaceBefore && at > 0 ? ` ${text}` : text)).join('');

const meanConfidence = (characters: Character[]): number =>
  sum(characters.map((each) => each.confidence)) / (characters.length || 1);

/** Of two frames, the right one reads with more confidence; the first wins a close call. */
function merit({ characters, strip }: Attempt, rank: number): number {
  const legible = characters.filter(({ text }) => text !== spec.notText);
  const confidence = meanConfidence(characters);
  // Letters fill their frame. The reader can be sure of ones that are far too small, and wrong.
  const tallest = Math.max(...strip.segment.blobs.map(heightOf));
  const letters =
    textOf(legible)
      .match(/[\p{L}\d]/gu)
      ?.join('') ?? '';
  const dwarfed = letters !== '' && tallest < (/[A-Z\dbdfhklgjpqy]/.test(letters) ? 0.78 : 0.58) * strip.ascent;
  const isWord = new Set(letters).size > 1;
  return (
    confidence -
    Number(dwarfed) -
    0.12 * rank +
    (isWord && confidence > 0.9 ? 0.25 : 0) -
    (legible.length === 0 ? 0.05 : 0)
  );
}

/** Icons and scraps of pictures that the reader did not recognise as such come out short and doubtful. */
function isNoise(characters: Character[]): boolean {
  if (BRACKETS.test(textOf(characters))) return meanConfidence(characters) < 0.25;
  const foreign = shareOf(characters, ({ text }) => text === spec.cjk || text === spec.otherScript);
  if (foreign > 0.5) return characters.length < 2 || meanConfidence(characters) < (characters.length < 4 ? 0.85 : 0.6);
  if (foreign > 0 && characters.length < 4) return meanConfidence(characters) < 0.9;
  const maybeIcon = shareOf(characters, ({ rivals }) => rivals.includes(spec.notText));
  return meanConfidence(characters) < (characters.length <= 2 && maybeIcon > 0 ? 0.8 : 0.6);
}

/** Icons are rare in monospace text, and a lost bracket does harm. */
function preferBrackets(characters: Character[], ascent: number): void {
  const torn = characters.filter(({ text, rivals }) => text === spec.notText && /^[{}[\]()]$/.test(rivals[0]));
  if (torn.length === 0 || !fitCell(characters, ascent)) return;
  for (const character of torn) Object.assign(character, { text: character.rivals[0], rivals: [''] });
}

export function toPhrases({ strip, characters }: Attempt): Phrase[] {
  const { baseline, ascent, segment } = strip;
  preferBrackets(characters, ascent);
  const legible = characters.filter((character, at) => {
    if (characters[at - 1]?.text === spec.notText) character.spaceBefore = true;
    // The marks at the corner of a kana look like a quote.
    const isKanaMark =
      /["']/.test(character.text) &&
      characters[at - 1]?.text === spec.cjk &&
      character.x - characters[at - 1].x < 0.8 * ascent;
    return character.text !== spec.notText && !isKanaMark;
  });
  const cell = fitCell(beforeWide(legible), ascent);
  // A leading number stands apart even after one space, since it may belong to a gutter.
  const parts = splitWhere(
    legible,
    ({ x, spaceBefore }, part) =>
      spaceBefore &&
      (x - part[part.length - 1].x > (WIDE_GAP + (isWide(part[part.length - 1]) ? 0.5 : 0)) * ascent ||
        (cell !== 0 && /^\d+$/.test(textOf(part)))),
  );
  return parts
    .filter((part) => !isNoise(part))
    .map((part) => {
      const [first, last] = [part[0], part[part.length - 1]];
      first.spaceBefore = true;
      const x1 = first === characters[0] ? Math.max(segment.x1, first.x - ascent) : first.x - 0.42 * ascent;
      const x2 = last === characters.at(-1) ? Math.min(segment.x2, last.x + ascent) : last.x + 0.42 * ascent;
      return {
        x1,
        x2,
        y1: baseline - (ASCENTS_PER_LINE - 0.3) * ascent,
        y2: baseline + 0.3 * ascent,
        baseline,
        ascent,
        characters: part,
        cell,
      };
    });
}

/** The best reading of each segment. */
export function bestAttempts(strips: Strip[], rows: ReadRow[]): Attempt[] {
  const doubts = rows.map(doubtsOf);
  const attempts = new Map<Segment, Attempt[]>();
  for (const strip of strips) {
    const characters = withBars(decodeStrip(strip, rows[strip.row].best, doubts[strip.row]), strip);
    attempts.set(strip.segment, [...(attempts.get(strip.segment) ?? []), { strip, characters }]);
  }
  return [...attempts.values()].map(
    (tries) => leastBy(tries, (attempt) => -merit(attempt, tries.indexOf(attempt))) ?? tries[0],
  );
}
