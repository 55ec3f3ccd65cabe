import spec from '../../models/reader.json' with { type: 'json' };
import { type Box, boundsOf, type Rect, toRect } from '../image/rect.js';
import { quantile, splitWhere, sum } from '../statistics.js';
import type { Character } from './decode.js';
import { beforeWide, fitTo, type Grid } from './grid.js';
import { type NumberedRow, splitGutter } from './gutter.js';
import type { Pane } from './panes.js';
import { textOf } from './phrases.js';
import type { Block, Doubt, Line } from './reading.js';
import { charactersOf, type Row } from './rows.js';
import { restoreScripts } from './scripts.js';

export const UNREAD = '[unread]';
const FOREIGN = new RegExp(`[${spec.cjk}${spec.otherScript}]( *[${spec.cjk}${spec.otherScript}])*`, 'gu');
const SPECIAL = new RegExp(`[${spec.notText}${spec.cjk}${spec.otherScript}]`, 'gu');
const MOST_BLANK_LINES = 2;
/** Rules drawn with these have no gaps, or the same gap throughout, so the reader loses count. */
const RULE_CHARACTER = /^[-=_~^*#.─]$/;

/** Maps a rectangle of the part that was read to a box of the source image. */
export type Placer = (rect: Rect) => Box;

function spaceOnGrid(row: Row, grid: Grid, margin: number): string {
  const characters = charactersOf(row.phrases);
  const onGrid = beforeWide(characters);
  const trusted = fitTo(grid, onGrid) > 0.7;
  let text = ' '.repeat(Math.max(0, Math.round((characters[0].x - margin) / grid.cell)));
  for (const run of splitWhere(
    characters,
    (each, [first]) => each.spaceBefore || each.text !== first.text || !RULE_CHARACTER.test(each.text),
  )) {
    const [first, last] = [run[0], run[run.length - 1]];
    const before = characters[characters.indexOf(first) - 1];
    const cells = before ? (first.x - before.x) / grid.cell : 1;
    const wide = characters.indexOf(first) >= onGrid.length;
    if (before && trusted && !wide && Math.abs(cells - 1.5) > 0.22) first.spaceBefore = cells > 1.5;
    if (before && first.spaceBefore) text += ' '.repeat(Math.max(1, Math.round(cells) - (wide ? 2 : 1)));
    text += first.text.repeat(run.length > 3 ? Math.round((last.x - first.x) / grid.cell) + 1 : run.length);
  }
  return text;
}

/** Two spaces stand for any wide gap, such as the one between the cells of a table. */
function spaceByGaps({ phrases, ascent }: Row): string {
  const gapBefore = (at: number): string => (at === 0 ? '' : phrases[at].x1 - phrases[at - 1].x2 > ascent ? '  ' : ' ');
  return phrases.map(({ characters }, at) => gapBefore(at) + textOf(characters)).join('');
}

interface PlacedWord {
  characters: Character[];
  box: Box;
}

function wordsOf({ phrases }: Row, place: Placer): PlacedWord[] {
  return phrases.flatMap((phrase) =>
    splitWhere(phrase.characters, ({ spaceBefore }) => spaceBefore).map((characters, at, all) => {
      const half = 0.42 * phrase.ascent;
      const x1 = at === 0 ? phrase.x1 : characters[0].x - half;
      const x2 = at === all.length - 1 ? phrase.x2 : characters[characters.length - 1].x + half;
      return { characters, box: place({ ...phrase, x1, x2 }) };
    }),
  );
}

function doubtAbout({ characters, box }: PlacedWord): Doubt[] {
  const spell = (swap?: Character, rival = ''): string =>
    characters
      .map((each) => (each === swap ? rival : each.text))
      .join('')
      .normalize();
  const doubtful = characters.filter(({ rivals }) => rivals.length > 0).sort((a, b) => a.confidence - b.confidence);
  if (doubtful.length === 0) return [];
  const variants = doubtful.flatMap((each) => each.rivals.map((rival) => spell(each, rival).replace(SPECIAL, '')));
  const text = spell();
  const alternatives = [...new Set(variants)].filter((variant) => variant !== text).slice(0, 4);
  return alternatives.length === 0 || text.match(SPECIAL) ? [] : [{ text, box, alternatives }];
}

const spelled = (text: string): string => text.replace(FOREIGN, UNREAD).normalize();

export function plainText(characters: Character[]): string {
  restoreScripts(characters);
  return spelled(textOf(characters));
}

function toLine(row: Row, grid: Grid | undefined, margin: number, place: Placer): Line {
  const characters = charactersOf(row.phrases);
  restoreScripts(characters);
  // A box's side would join the lines above and below, and be erased as a rule.
  if (!characters.some(({ text }) => /[─-┼]/.test(text) && text !== '│')) {
    for (const bar of characters.filter(({ text }) => text === '│')) Object.assign(bar, { text: '|', rivals: ['│'] });
  }
  const spaced = grid ? spaceOnGrid(row, grid, margin) : spaceByGaps(row);
  const script = spaced.includes(spec.otherScript)
    ? 'a script that the reader lacks'
    : spaced.includes(spec.cjk)
      ? 'Chinese or Japanese'
      : undefined;
  const confidence = Math.exp(sum(characters.map((each) => Math.log(each.confidence))));
  const words = wordsOf(row, place);
  return {
    text: spelled(spaced),
    box: place(row),
    confidence: Math.round(100 * confidence) / 100,
    words: words.map((word) => ({ text: spelled(textOf(word.characters)), ...toRect(word.box) })),
    uncertain: words.flatMap(doubtAbout),
    ...(script && { unread: script }),
  };
}

/** Without a gutter, blank lines show only as missing steps of the line pitch. */
function withBlankLines(rows: Row[]): NumberedRow[] {
  const pitch = quantile(
    rows.slice(1).map((row, at) => row.baseline - rows[at].baseline),
    0.25,
  );
  return rows.flatMap((row, at) => {
    const skipped =
      at === 0 ? 0 : Math.round((row.baseline - rows[at - 1].baseline) / Math.min(pitch, 2.6 * row.ascent)) - 1;
    return [...Array.from({ length: Math.min(MOST_BLANK_LINES, skipped) }, () => ({})), { row }];
  });
}

export function compose({ rows, grid }: Pane, place: Placer): Block {
  const numbered: NumberedRow[] = grid ? (splitGutter(rows) ?? withBlankLines(rows)) : rows.map((row) => ({ row }));
  const written = numbered.flatMap(({ row }) => row ?? []);
  const first = written.reduce(
    (least, row) => Math.min(least, row.phrases[0].characters[0].x),
    Number.POSITIVE_INFINITY,
  );
  const margin = grid ? grid.origin + Math.round((first - grid.origin) / grid.cell) * grid.cell : first;
  const box = place(boundsOf(written));
  const inner = numbered.slice(
    numbered.findIndex(({ row }) => row),
    numbered.findLastIndex(({ row }) => row) + 1,
  );
  const lines = inner.map(({ row, number }) => ({
    ...(row ? toLine(row, grid, margin, place) : { text: '', box, confidence: 1, words: [], uncertain: [] }),
    ...(number !== undefined && { number }),
  }));
  return { box, monospace: Boolean(grid), lines };
}
