import { areaOf, boundsOf, contains, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { median, shareOf, splitWhere } from '../statistics.js';
import type { Reading } from '../text/reading.js';
import { areStacked } from './controls.js';
import { type Element, element, type Role } from './element.js';
import { centreOf } from './lettering.js';
import type { Panel } from './panels.js';
import { contrastOf } from './tints.js';
import { onSameRow } from './toggles.js';

type Size = { width: number; height: number };

export const rowsOf = <T extends Rect>(items: T[]): T[][] =>
  splitWhere(
    items.toSorted((a, b) => a.y1 + a.y2 - b.y1 - b.y2),
    (item, row) => !onSameRow(item, row[0]),
  ).map((row) => row.sort((a, b) => a.x1 - b.x1));

/** Joins panels that share an edge: a card's header, body and footer, or the cells of a table. */
function joinPanels(panels: Panel[], unit: number): Panel[] {
  const join = (parts: Panel[], touch: (a: Panel, b: Panel) => boolean, start: 'x1' | 'y1'): Panel[] => {
    const wholes: Panel[] = [];
    for (const part of parts.toSorted((a, b) => a[start] - b[start])) {
      const at = wholes.findIndex((whole) => touch(whole, part));
      if (at < 0) wholes.push(part);
      else wholes[at] = { ...(areaOf(part) > areaOf(wholes[at]) ? part : wholes[at]), ...boundsOf([wholes[at], part]) };
    }
    return wholes;
  };
  const sideBySide = (a: Panel, b: Panel): boolean =>
    heightOf(a) < 8 * unit && Math.abs(a.y1 - b.y1) + Math.abs(a.y2 - b.y2) <= 3 && Math.abs(b.x1 - a.x2) <= 3;
  return join(join(panels, sideBySide, 'x1'), (a, b) => areStacked(a, b, unit), 'y1');
}

function isTable(contents: Element[]): boolean {
  const rows = rowsOf(contents.filter(({ words }) => words.length > 0));
  const cells = median(rows.map((row) => row.length));
  const inColumn = (cell: Element, row: Element[]): boolean =>
    row.some(({ x1, x2 }) => Math.abs(x1 - cell.x1) < 3 || Math.abs(x2 - cell.x2) < 3);
  return (
    rows.length >= 3 &&
    cells >= 3 &&
    shareOf(rows.slice(1), (row, at) => shareOf(row, (cell) => inColumn(cell, rows[at])) > 0.6) > 0.6
  );
}

/** A dialog stands in the middle, over a page that has been dimmed. */
function isDialog(rect: Rect, page: Element[], { width }: Size): boolean {
  const texts = page.filter(({ ascent }) => ascent);
  const [inside, outside] = [true, false].map((wanted) =>
    texts.filter((text) => contains(rect, centreOf(text)) === wanted),
  );
  const contrast = (some: Element[]): number => median(some.map(({ ink = 0, paper = 0 }) => contrastOf(ink, paper)));
  const brightness = (some: Element[]): number =>
    median(some.map(({ ink = 0, paper = 0 }) => Math.max(contrastOf(ink, 0), contrastOf(paper, 0))));
  const dimmed =
    outside.length > 3 &&
    inside.length > 1 &&
    (contrast(outside) < 0.5 * contrast(inside) || brightness(outside) < 0.55 * brightness(inside));
  return dimmed && Math.abs(rect.x1 + rect.x2 - width) < 0.06 * width && rect.x1 > 0;
}

function roleOf(rect: Rect, contents: Element[], page: Element[], size: Size): Role {
  const { width, height } = size;
  const atSide = rect.x1 <= 2 || rect.x2 >= width - 2;
  if (atSide && widthOf(rect) < 0.35 * width && heightOf(rect) > 0.5 * height) return 'sidebar';
  if (
    (rect.y1 <= 2 || rect.y2 >= height - 2) &&
    atSide &&
    widthOf(rect) > 0.5 * width &&
    heightOf(rect) < 0.15 * height
  )
    return 'bar';
  if (isDialog(rect, page, size)) return 'dialog';
  return isTable(contents) ? 'table' : 'group';
}

/** The panels that hold several things, and each block of monospace text. */
export function findRegions(panels: Panel[], page: Element[], reading: Reading, size: Size, unit: number): Element[] {
  const roomy = panels.filter(
    (panel) =>
      heightOf(panel) > 1.8 * unit && widthOf(panel) > 2 * unit && areaOf(panel) < 0.7 * size.width * size.height,
  );
  const regions: Element[] = [];
  const counts = new Map<Element, number>();
  for (const panel of joinPanels(roomy, unit).sort((a, b) => areaOf(a) - areaOf(b))) {
    const contents = page.filter((each) => contains(panel, centreOf(each)));
    const inner = regions.filter((region) => contains(padded(panel, 2), region));
    const addsNothing = inner.some((region) => counts.get(region) === contents.length);
    if (contents.length < 2 || addsNothing || areaOf(panel) > 0.9 * size.width * size.height) continue;
    const own = contents.filter((each) => !inner.some((region) => contains(region, centreOf(each))));
    const region = element(roleOf(panel, own, page, size), panel, { fill: panel.fill });
    counts.set(region, contents.length);
    regions.push(region);
  }
  const code = reading.filter(({ monospace, lines }) => monospace && lines.length > 1);
  return [...regions, ...code.map(({ box: [x1, y1, x2, y2] }) => element('code', { x1, y1, x2, y2 }))];
}
