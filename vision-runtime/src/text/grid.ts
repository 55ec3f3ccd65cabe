import { median, sum } from '../statistics.js';
import { type Character, isWide } from './decode.js';
import type { Phrase } from './phrases.js';

/** The columns of a monospace font: column `n` is centred on `origin + n * cell`. */
export interface Grid {
  cell: number;
  origin: number;
}

const FEWEST_CHARACTERS = 7;

/** After a wide character, the rest of a line is off the grid. */
export function beforeWide(characters: Character[]): Character[] {
  const at = characters.findIndex(isWide);
  return at < 0 ? characters : characters.slice(0, at);
}

/** The character width if the text is monospace, 0 if it is not, and undefined if it is too short to say. */
export function fitCell(characters: Character[], ascent: number): number | undefined {
  const steps = characters.slice(1).flatMap(({ x, spaceBefore }, at) => (spaceBefore ? [] : [x - characters[at].x]));
  if (characters.length < FEWEST_CHARACTERS || steps.length < 3) return undefined;
  const guess = sum(steps) / steps.length;
  const columns = [0];
  for (let at = 1; at < characters.length; at++) {
    const { x, spaceBefore } = characters[at];
    columns.push(columns[at - 1] + Math.max(spaceBefore ? 2 : 1, Math.round((x - characters[at - 1].x) / guess)));
  }
  const xs = characters.map(({ x }) => x);
  const [meanColumn, meanX] = [sum(columns) / xs.length, sum(xs) / xs.length];
  const cell =
    sum(columns.map((column, at) => (column - meanColumn) * (xs[at] - meanX))) /
    sum(columns.map((column) => (column - meanColumn) ** 2));
  const error =
    Math.sqrt(sum(columns.map((column, at) => (xs[at] - meanX - (column - meanColumn) * cell) ** 2)) / xs.length) /
    cell;
  if (error > 0.2 || cell < 0.55 * ascent) return 0;
  // Digits, and short words without a narrow letter, are even in any font.
  const telling = characters.filter(({ text, spaceBefore }) => spaceBefore || /[iljtfrmwIMW.,:;'()]/.test(text)).length;
  return error < 0.11 && telling >= 3 ? cell : undefined;
}

/** From -1 to 1: how nearly the characters sit on the grid's columns. */
export const fitTo = ({ cell, origin }: Grid, characters: Character[]): number =>
  sum(characters.map(({ x }) => Math.cos((2 * Math.PI * (x - origin)) / cell))) / characters.length;

/** The grid of the commonest monospace text among `phrases`. */
export function findGrid(phrases: Phrase[]): Grid | undefined {
  const even = phrases
    .filter((phrase) => phrase.cell)
    .sort((a, b) => b.characters.length - a.characters.length)
    .slice(0, 30);
  const length = (some: Phrase[]): number => sum(some.map(({ characters }) => characters.length));
  // A word or two of any font can happen to be even.
  if (even.length === 0 || (length(even) < 40 && length(even) < length(phrases.filter(({ cell }) => cell === 0))))
    return undefined;
  const guess = median(even.flatMap(({ cell = 0, characters }) => characters.map(() => cell)));
  const all = phrases
    .filter(({ cell }) => cell === undefined || Math.abs(cell / guess - 1) < 0.04)
    .flatMap(({ characters }) => beforeWide(characters));
  const stride = Math.ceil(all.length / 200);
  const xs = all.filter((_, at) => at % stride === 0).map(({ x }) => x);
  const columns = (Math.max(...xs) - Math.min(...xs)) / guess + 1;
  // A tenth of a cell of drift across the text is the finest step that matters.
  const step = (0.1 * guess) / columns;
  let best = { cell: guess, origin: xs[0], strength: 0 };
  for (let cell = guess * 0.988; cell <= guess * 1.012; cell += Math.min(step, guess * 0.003)) {
    let [sine, cosine] = [0, 0];
    for (const x of xs) {
      sine += Math.sin((2 * Math.PI * x) / cell);
      cosine += Math.cos((2 * Math.PI * x) / cell);
    }
    const strength = Math.hypot(sine, cosine);
    if (strength > best.strength) best = { cell, origin: (Math.atan2(sine, cosine) * cell) / (2 * Math.PI), strength };
  }
  return { cell: best.cell, origin: best.origin };
}
