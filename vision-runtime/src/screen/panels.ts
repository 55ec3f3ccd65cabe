import { areaOf, clipped, contains, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distanceFromBlend } from '../pixels/colour.js';
import { evenRegionsOf, findFlatRegions, type Outline } from '../pixels/flat-regions.js';
import { shareOf, sum } from '../statistics.js';
import { indexOf } from '../text/spatial.js';

/** A flat, boxy area with its border: the body of a control, a card or a pane. */
export interface Panel extends Rect {
  fill: number;
  /** The colour around it. */
  outside: number;
  bordered: boolean;
  rounded: boolean;
}

function isBoxy(outline: Outline, unit: number): boolean {
  const { lefts, rights, filled } = outline;
  const spans = lefts.map((left, row) => rights[row] - left);
  if (widthOf(outline) < 0.8 * unit || sum(spans) < 0.76 * areaOf(outline)) return false;
  if (heightOf(outline) > 12 * unit) return true;
  // The middle half of a box, a pill or a disc is nearly as wide as the whole.
  const waist = spans.slice(spans.length >> 2, -(spans.length >> 2) || undefined);
  const closed = [0, spans.length - 1].every((row) => filled[row] >= 0.8 * spans[row]);
  return closed && sum(filled) > 0.45 * sum(spans) && shareOf(waist, (span) => span > 0.8 * widthOf(outline)) > 0.8;
}

function toPanel(outline: Outline, { width, height, colours }: Canvas, unit: number): Panel {
  const at = (x: number, y: number): number =>
    colours[Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x))];
  const row = Math.min(2, outline.lefts.length - 1);
  const fill = at(outline.lefts[row] + 1, outline.y1 + row);
  const [middleX, middleY] = [(outline.x1 + outline.x2) >> 1, (outline.y1 + outline.y2) >> 1];
  const reach = Math.max(3, Math.round(0.3 * unit));
  const sides = [
    (step: number) => at(middleX, outline.y1 - step),
    (step: number) => at(middleX, outline.y2 - 1 + step),
    (step: number) => at(outline.x1 - step, middleY),
    (step: number) => at(outline.x2 - 1 + step, middleY),
  ];
  const borders = sides.map(
    (side) =>
      Array.from({ length: reach - 1 }, (_, step) => side(step + 1)).filter(
        (colour) => distanceFromBlend(colour, fill, side(reach)) > 5,
      ).length,
  );
  const bordered =
    borders.filter(Boolean).length >= 3 || (borders[0] > 0 && borders[1] > 0 && borders[2] + borders[3] > 0);
  return {
    ...clipped(padded(outline, bordered ? Math.max(1, Math.min(borders[0], borders[1])) : 0), { width, height }),
    fill,
    outside: sides[0](reach),
    bordered,
    rounded: [0, outline.lefts.length - 1].some((end) => outline.rights[end] - outline.lefts[end] < widthOf(outline)),
  };
}

/** Smallest first. */
export function findPanels(canvas: Canvas, unit: number): Panel[] {
  const boxy = ({ outlines }: { outlines: Map<number, Outline> }): Outline[] =>
    [...outlines.values()].filter((outline) => isBoxy(outline, unit));
  const even = boxy(evenRegionsOf(canvas));
  // A fill only a shade off its surroundings melts into them at its soft corners, unless colours must match exactly.
  const near = indexOf(even);
  const isKnown = (outline: Outline): boolean =>
    near(outline).some((other) => contains(padded(other, 2), outline) && areaOf(outline) > 0.6 * areaOf(other));
  const faint = boxy(findFlatRegions(canvas, 0)).filter(
    (outline) => heightOf(outline) > 1.6 * unit && !isKnown(outline),
  );
  return [...even, ...faint].map((outline) => toPanel(outline, canvas, unit)).sort((a, b) => areaOf(a) - areaOf(b));
}
