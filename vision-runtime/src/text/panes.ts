import { boundsOf, overlapX, type Rect } from '../image/rect.js';
import type { Canvas } from '../pixels/colour.js';
import { leastBy, median, shareOf, splitWhere, sum } from '../statistics.js';
import type { Character } from './decode.js';
import { findDividers } from './dividers.js';
import { beforeWide, findGrid, fitTo, type Grid } from './grid.js';
import { countsLines } from './gutter.js';
import { type Phrase, textOf } from './phrases.js';
import { charactersOf, findRows, onOneLine, type Row } from './rows.js';

/** Rows that are read top to bottom, on their own. */
export interface Pane {
  rows: Row[];
  /** Present for monospace text. */
  grid?: Grid;
}

/** Phrases with clear space on both sides, along one axis. */
interface Band extends Rect {
  phrases: Phrase[];
}

/** Outside monospace text, a row of nothing else is bits of borders and icons. */
const STRAY_MARKS = /^[^\p{L}\p{N}\p{Co}\p{Sc}{}()[\]✓✗]*$/u;

const isStray = (characters: Character[]): boolean =>
  STRAY_MARKS.test(textOf(characters)) || characters.every(({ confidence }) => confidence < 0.7);

function bandsOf(phrases: Phrase[], start: (phrase: Phrase) => number, end: (phrase: Phrase) => number): Band[] {
  let reach = Number.NEGATIVE_INFINITY;
  const groups: Phrase[][] = [];
  for (const phrase of phrases.toSorted((a, b) => start(a) - start(b))) {
    if (start(phrase) > reach) groups.push([]);
    groups[groups.length - 1].push(phrase);
    reach = Math.max(reach, end(phrase));
  }
  return groups.map((group) => ({ ...boundsOf(group), phrases: group }));
}

const phrasesOf = (parts: { phrases: Phrase[] }[]): Phrase[] => parts.flatMap(({ phrases }) => phrases);

const cutAt = (bands: Band[], isCut: (at: number) => boolean): Phrase[][] => {
  const cuts = new Set(bands.filter((_, at) => at > 0 && isCut(at)));
  return splitWhere(bands, (band) => cuts.has(band)).map(phrasesOf);
};

/** Short cells that share their baselines are a table, which reads row by row. */
function isTable(left: Phrase[], right: Phrase[]): boolean {
  const [fewer, more] = [findRows(left), findRows(right)].sort((a, b) => a.length - b.length);
  let next = 0;
  const aligned = shareOf(fewer, (row) => {
    while (next < more.length - 1 && more[next].baseline < row.baseline - 0.6 * row.ascent) next++;
    return onOneLine(row, more[next], 0.3);
  });
  const isLong = (phrases: Phrase[]): boolean =>
    median(phrases.flatMap(({ characters }) => characters.map(() => characters.length))) > 22;
  return aligned >= 0.75 && !(isLong(left) && isLong(right));
}

const isGutter = (band: Band): boolean =>
  band.x2 - band.x1 < 7 * band.phrases[0].ascent && countsLines(findRows(band.phrases));

function sitsOn(grid: Grid, row: Row): boolean {
  // A gutter need not keep to the columns of its code.
  const phrases = row.phrases.slice(
    /^\d/.test(row.phrases[0].characters[0].text) && row.phrases[0].characters.length <= 6 ? 1 : 0,
  );
  const characters = beforeWide(charactersOf(phrases));
  return (
    characters.length <= 3 ||
    fitTo(grid, characters) > 0.35 ||
    phrases.some(({ cell }) => cell && Math.abs(cell / grid.cell - 1) < 0.015)
  );
}

/** Cuts the page along borders and clear space until each part is one flow of text. */
class PaneCutter {
  readonly panes: Pane[] = [];

  constructor(private readonly canvas: Canvas) {}

  cut(phrases: Phrase[]): void {
    const rows = findRows(phrases);
    const box = boundsOf(phrases);
    const grid = findGrid(phrases);
    const columns =
      rows.length > 1
        ? bandsOf(
            phrases,
            ({ x1 }) => x1,
            ({ x2 }) => x2,
          )
        : [];
    const shelves = bandsOf(
      phrases,
      ({ baseline, ascent }) => baseline - 0.9 * ascent,
      ({ baseline }) => baseline,
    );
    const onGrid = new Set(grid ? rows.filter((row) => sitsOn(grid, row)) : []);
    const weight = (some: Row[]): number => sum(phrasesOf(some).map(({ characters }) => characters.length));
    const monospace = onGrid.size === rows.length || weight([...onGrid]) > 0.6 * weight(rows);
    const inFlow = (at: number): boolean =>
      [shelves[at - 1], shelves[at]].every(
        (shelf) => grid && monospace && findRows(shelf.phrases).every((row) => sitsOn(grid, row)),
      );

    const plans = [
      () => cutAt(columns, (at) => this.bordered(columns, at, box)),
      () => (onGrid.size === rows.length ? [] : this.cutAtRules(shelves, box, inFlow)),
      () =>
        onGrid.size === rows.length
          ? []
          : cutAt(columns, (at) => this.standsApart(columns, at, monospace ? grid : undefined)),
      () => (onGrid.size === rows.length ? [] : this.cutAtWidestGap(shelves, inFlow)),
    ];
    for (const plan of plans) {
      const parts = plan();
      if (parts.length < 2) continue;
      for (const part of parts) this.cut(part);
      return;
    }
    const kept = monospace ? rows : rows.filter((row) => !isStray(charactersOf(row.phrases)));
    if (kept.length > 0) this.panes.push({ rows: kept, grid: monospace ? grid : undefined });
  }

  private bordered(columns: Band[], at: number, box: Rect): boolean {
    const [left, right] = [columns[at - 1], columns[at]];
    const dividers = findDividers(this.canvas, { x1: left.x2, x2: right.x1, y1: box.y1 + 2, y2: box.y2 - 2 }, 'down');
    if (isGutter(left)) return false;
    // A second gutter starts a second editor, whatever lies between them.
    if (at < columns.length - 1 && isGutter(right) && columns.slice(0, at).some(isGutter) && right.phrases.length > 4)
      return true;
    if (dividers.length === 0) return false;
    const twoCards = dividers[dividers.length - 1] - dividers[0] > 5;
    return (
      twoCards ||
      (isGutter(right) && at < columns.length - 1) ||
      !isTable(phrasesOf(columns.slice(0, at)), phrasesOf(columns.slice(at)))
    );
  }

  private standsApart(columns: Band[], at: number, grid?: Grid): boolean {
    const [left, right] = [phrasesOf(columns.slice(0, at)), phrasesOf(columns.slice(at))];
    const ascent = median(columns[at].phrases.map((phrase) => phrase.ascent));
    if (columns[at].x1 - columns[at - 1].x2 < 1.5 * ascent || isGutter(columns[at - 1])) return false;
    if (grid && [left, right].every((side) => fitTo(grid, charactersOf(side)) > 0.5)) return false;
    return (isGutter(columns[at]) && at < columns.length - 1 && grid !== undefined) || !isTable(left, right);
  }

  private cutAtRules(shelves: Band[], box: Rect, inFlow: (at: number) => boolean): Phrase[][] {
    const ruled = (at: number): boolean =>
      findDividers(
        this.canvas,
        { x1: box.x1 + 2, x2: box.x2 - 2, y1: shelves[at - 1].y2 - 2, y2: shelves[at].y1 + 1 },
        'across',
      ).length > 0;
    return cutAt(shelves, (at) => ruled(at) && !inFlow(at));
  }

  private cutAtWidestGap(shelves: Band[], inFlow: (at: number) => boolean): Phrase[][] {
    const gaps = shelves.map((shelf, at) =>
      at === 0 || inFlow(at) ? Number.NEGATIVE_INFINITY : shelf.y1 - shelves[at - 1].y2,
    );
    const widest = leastBy(gaps, (gap) => -gap);
    return widest === undefined ? [] : cutAt(shelves, (at) => gaps[at] >= Math.min(widest - 2, 0.8 * widest));
  }
}

/** Cuts between ordinary lines only served to find columns, so rows that follow one another join up again. */
function continues(pane: Pane, before: Pane[]): boolean {
  const [above, below] = [boundsOf(before.slice(-3).flatMap(({ rows }) => rows)), boundsOf(pane.rows)];
  const gap = (below.y1 - above.y2) / pane.rows[0].ascent;
  return !pane.grid && !before[0].grid && gap > -0.4 && gap < 6 && overlapX(above, below) > 0;
}

export function findPanes(phrases: Phrase[], canvas: Canvas): Pane[] {
  const cutter = new PaneCutter(canvas);
  if (phrases.length > 0) cutter.cut(phrases);
  return splitWhere(cutter.panes, (pane, group) => !continues(pane, group)).map((group) => ({
    rows: group.flatMap(({ rows }) => rows),
    grid: group[0].grid,
  }));
}
