import { areaOf, grow, heightOf, type Rect, widthOf } from '../image/rect.js';
import { bytesOf, type Canvas, difference } from './colour.js';
import { Runs } from './runs.js';

/** Changed pixels this close together are one change. The wider reach joins the words of a line. */
const CELL = 4;
const REACH = { across: 4, down: 1 };

/** Two pictures of one size, and which of their pixels differ. */
export interface Comparison {
  before: Canvas;
  after: Canvas;
  mask: Uint8Array;
  /** The rows that have a changed pixel. */
  rows: number[];
  /** Differences up to this are compression noise. */
  tolerance: number;
}

export interface Region extends Rect {
  pixels: number;
}

export function compare(before: Canvas, after: Canvas, tolerance = 0): Comparison {
  const { width, height } = after;
  const mask = new Uint8Array(width * height);
  const rows: number[] = [];
  const [first, second] = [bytesOf(before), bytesOf(after)];
  const [old, now] = [before.colours, after.colours];
  for (let y = 0; y < height; y++) {
    const [start, end] = [y * width, (y + 1) * width];
    if (first.compare(second, 4 * start, 4 * end, 4 * start, 4 * end) === 0) continue;
    for (let at = start; at < end; at++)
      if (old[at] !== now[at] && difference(old[at], now[at]) > tolerance) mask[at] = 1;
    rows.push(y);
  }
  return { before, after, mask, rows, tolerance };
}

export function clearMask({ mask, after: { width } }: Comparison, { x1, y1, x2, y2 }: Rect): void {
  for (let y = y1; y < y2; y++) mask.fill(0, y * width + x1, y * width + x2);
}

export function eachChanged(
  { mask, after: { width } }: Comparison,
  { x1, y1, x2, y2 }: Rect,
  visit: (at: number, x: number, y: number) => void,
): void {
  for (let y = y1; y < y2; y++) for (let x = x1, at = y * width + x1; x < x2; x++, at++) if (mask[at]) visit(at, x, y);
}

/** Groups the changed pixels, top to bottom. */
export function findRegions({ mask, rows, after: { width } }: Comparison): Region[] {
  const changed = new Runs();
  changed.addRowsAbove(1, mask, width, rows);
  const columns = Math.ceil(width / CELL) + REACH.across;
  const cellRows = Math.floor((rows.at(-1) ?? 0) / CELL) + 1 + REACH.down;
  const cells = new Uint8Array(columns * cellRows);
  const cellOf = (run: number): number =>
    Math.floor(changed.y[run] / CELL) * columns + Math.floor(changed.x1[run] / CELL);
  for (let run = 0; run < changed.count; run++) {
    const length = Math.floor((changed.x2[run] - 1) / CELL) - Math.floor(changed.x1[run] / CELL) + REACH.across;
    for (let down = 0, start = cellOf(run); down <= REACH.down; down++, start += columns)
      cells.fill(1, start, start + length);
  }
  const groups = new Runs();
  for (let y = 0; y < cellRows; y++) groups.addAbove(1, cells, columns, 0, columns, y);
  groups.connect();
  const owners = new Int32Array(cells.length);
  for (let run = 0; run < groups.count; run++)
    owners.fill(groups.root(run), groups.y[run] * columns + groups.x1[run], groups.y[run] * columns + groups.x2[run]);

  const regions = new Map<number, Region>();
  for (let run = 0; run < changed.count; run++) {
    const part = { x1: changed.x1[run], y1: changed.y[run], x2: changed.x2[run], y2: changed.y[run] + 1, pixels: 0 };
    const region = regions.get(owners[cellOf(run)]) ?? part;
    if (region === part) regions.set(owners[cellOf(run)], part);
    grow(region, part);
    region.pixels += widthOf(part);
  }
  return [...regions.values()];
}

export const isSolid = (region: Region): boolean =>
  region.pixels > 0.7 * areaOf(region) && Math.min(widthOf(region), heightOf(region)) > 2;
