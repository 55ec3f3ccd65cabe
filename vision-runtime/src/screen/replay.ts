import { clipped, heightOf, overlapX, overlapY, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, cropOf, difference } from '../pixels/colour.js';
import { type Move, sourceOf } from '../pixels/motion.js';

/** The axis of a move that stays in line and leaves a gap behind it, as when a layout reflows. */
export function flowAxis(move: Move): 'x' | 'y' | undefined {
  if (move.dx === 0 && Math.abs(move.dy) < 4 * heightOf(move) + 200) return 'y';
  return move.dy === 0 && Math.abs(move.dx) < widthOf(move) + 200 ? 'x' : undefined;
}

/** The strip that a move along `axis` leaves behind it, or with `ahead`, the one that it runs into. */
export function wakeOf(move: Move, axis: 'x' | 'y', ahead = false): Rect {
  const [start, end] = [`${axis}1`, `${axis}2`] as const;
  const source = sourceOf(move);
  const side = move[`d${axis}`] > 0 !== ahead ? start : end;
  return { ...source, [start]: Math.min(source[side], move[side]), [end]: Math.max(source[side], move[side]) };
}

/** The line of pixels just behind a move, which a layout would stretch to fill its wake; or the one just ahead. */
function lineBehind(canvas: Canvas, move: Move, axis: 'x' | 'y', ahead = false): Int32Array {
  const source = sourceOf(move);
  const behind = move[`d${axis}`] > 0 !== ahead ? source[`${axis}1`] - 1 : source[`${axis}2`];
  const at = Math.max(0, Math.min(behind, (axis === 'x' ? canvas.width : canvas.height) - 1));
  return cropOf(canvas, { ...source, [`${axis}1`]: at, [`${axis}2`]: at + 1 }).colours;
}

/** True if borders or a fill run into the moved block along `axis`, so that it is one end of something. */
export function isAttached(canvas: Canvas, move: Move, axis: 'x' | 'y'): boolean {
  const source = sourceOf(move);
  const beside = canvas.colours[Math.max(0, source.y1 - 1) * canvas.width + Math.max(0, source.x1 - 1)];
  return [false, true].some((ahead) =>
    lineBehind(canvas, move, axis, ahead).some((colour) => difference(colour, beside) > 12),
  );
}

/** A moved block less the plain background at its sides. */
export function trimmed({ colours, width }: Canvas, block: Rect): Rect {
  const rect = padded(block, 0);
  const background = colours[Math.max(0, block.y1 - 1) * width + Math.max(0, block.x1 - 1)];
  const isPlain = (line: Partial<Rect>): boolean =>
    cropOf({ colours, width, height: 0 }, { ...rect, ...line }).colours.every((colour) => colour === background);
  while (widthOf(rect) > 1 && isPlain({ x2: rect.x1 + 1 })) rect.x1++;
  while (widthOf(rect) > 1 && isPlain({ x1: rect.x2 - 1 })) rect.x2--;
  while (heightOf(rect) > 1 && isPlain({ y2: rect.y1 + 1 })) rect.y1++;
  while (heightOf(rect) > 1 && isPlain({ y1: rect.y2 - 1 })) rect.y2--;
  return rect;
}

export const overlaps = (a: Rect, b: Rect): boolean => overlapX(a, b) > 0 && overlapY(a, b) > 0;

/** The earlier picture as it would look if only these moves had happened. */
export function replay(before: Canvas, moves: Move[]): Canvas {
  const { width } = before;
  const colours = before.colours.slice();
  for (const move of moves) {
    const axis = Math.abs(move.dx) > Math.abs(move.dy) ? 'x' : 'y';
    const line = lineBehind(before, move, axis);
    const { x1, y1, x2, y2 } = sourceOf(move);
    for (let y = y1; y < y2; y++) {
      if (axis === 'y') colours.set(line, y * width + x1);
      else colours.fill(line[y - y1], y * width + x1, y * width + x2);
    }
  }
  for (const move of moves) {
    const { x1, y1, x2, y2 } = clipped(move, before);
    for (let y = y1; y < y2; y++) {
      const from = (y - move.dy) * width + x1 - move.dx;
      colours.set(before.colours.subarray(from, from + x2 - x1), y * width + x1);
    }
  }
  return { ...before, colours };
}
