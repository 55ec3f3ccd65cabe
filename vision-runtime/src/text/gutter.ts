import { median, shareOf } from '../statistics.js';
import { textOf } from './phrases.js';
import { type Row, toRow } from './rows.js';

export interface NumberedRow {
  /** Missing for an empty line of the file. */
  row?: Row;
  number?: number;
}

const leadingNumber = (row: Row): number | undefined => {
  const text = textOf(row.phrases[0].characters);
  return /^\d{1,6}$/.test(text) ? Number(text) : undefined;
};

/** Line numbers count up by one, apart from folds and misreadings; relative ones count down to the cursor first. */
export function countsLines(rows: Row[]): boolean {
  const numbers = rows.flatMap((row) => leadingNumber(row) ?? []);
  const stepwise = shareOf(numbers.slice(1), (number, at) => Math.abs(number - numbers[at]) === 1);
  return numbers.length >= Math.max(2, 0.5 * rows.length) && stepwise >= 0.6;
}

/** Sets an editor's line numbers apart from its code. Undefined if there is no gutter. */
export function splitGutter(rows: Row[]): NumberedRow[] | undefined {
  if (!countsLines(rows)) return undefined;
  const numbered = rows.filter((row) => leadingNumber(row) !== undefined);
  const edge = median(numbered.map(({ phrases }) => phrases[0].x2));
  const { ascent } = numbered[0];
  const code = rows.map((row) => row.phrases.filter(({ x1 }) => x1 > edge + 0.3 * ascent));
  // A compiler's excerpt has numbers too, but bars after them, or other lines that start to their left.
  const barred = shareOf(code, (phrases) => phrases.length > 0 && /^[|│]/.test(phrases[0].characters[0].text)) > 0.5;
  const crossed = rows.some(({ phrases }) =>
    phrases.some(({ x1, x2 }) => x1 <= edge + 0.3 * ascent && x2 > edge + 2 * ascent),
  );
  if (barred || crossed || code.every((phrases) => phrases.length === 0)) return undefined;
  return rows.map((row, at) => ({
    row: code[at].length ? toRow(code[at]) : undefined,
    number: row.x1 < edge ? leadingNumber(row) : undefined,
  }));
}
