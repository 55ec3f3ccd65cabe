import { areaOf, boundsOf, clipped, contains, heightOf, padded, type Rect, shifted, widthOf } from '../image/rect.js';
import { type Canvas, difference } from '../pixels/colour.js';
import { type Comparison, clearMask, compare, findRegions, type Region } from '../pixels/compare.js';
import { findMoves, type Move, sourceOf } from '../pixels/motion.js';
import { isAntiAliasing, removeCompressionNoise } from '../pixels/noise.js';
import { sum } from '../statistics.js';
import type { Change } from './change.js';
import { asMove, classify, sizeOf } from './classify.js';
import { flowAxis, isAttached, overlaps, replay, trimmed, wakeOf } from './replay.js';

export const MOST_CHANGES = 200;

export interface Changes {
  changes: Change[];
  changedShare: number;
  /** What was seen and not counted. */
  notes: string[];
}

/** Extends a picture by repeating its last column and row, which is what a longer page mostly shows. */
function extended(canvas: Canvas, width: number, height: number): Canvas {
  if (canvas.width === width && canvas.height === height) return canvas;
  const colours = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = canvas.colours.subarray(Math.min(y, canvas.height - 1) * canvas.width).subarray(0, canvas.width);
    colours.set(row, y * width);
    colours.fill(row[canvas.width - 1], y * width + canvas.width, (y + 1) * width);
  }
  return { width, height, colours };
}

/** Whether anything in `rect` varies along `axis`. Borders that only run through it do not. */
function hasContent({ colours, width, height }: Canvas, rect: Rect, axis: 'x' | 'y', least = 20): boolean {
  const { x1, y1, x2, y2 } = clipped(rect, { width, height });
  const back = axis === 'x' ? 1 : width;
  let steps = 0;
  for (let y = y1 + 1; y < y2; y++) {
    for (let at = y * width + x1 + 1; at < y * width + x2; at++)
      if (difference(colours[at], colours[at - back]) > 12 && ++steps > least) return true;
  }
  return false;
}

const reachesEdge = (rect: Rect, axis: 'x' | 'y', { width, height }: Canvas): boolean =>
  rect[`${axis}1`] <= 0 || rect[`${axis}2`] >= (axis === 'x' ? width : height) - 12;

/** Letters that shifted within a reworded line, and the far end of a resized control, are not moves of their own. */
function isRealMove(move: Move, { before, after }: Comparison, leftovers: Region[]): boolean {
  const axis = flowAxis(move);
  const breadth = axis === 'x' ? heightOf(move) : widthOf(move);
  const isEnd = axis && !hasContent(after, move, axis, 3 * breadth + 150) && isAttached(before, move, axis);
  if (isEnd && !hasContent(after, wakeOf(move, axis), axis)) return false;
  if (heightOf(move) > 60 || (axis === 'y' && widthOf(move) > 100)) return true;
  const reach = Math.max(3, 0.45 * Math.min(heightOf(move), 24));
  const block = trimmed(after, move);
  const inLine = [block, shifted(block, -move.dx, -move.dy)].map((rect) => padded(rect, reach, 0));
  return !leftovers.some((region) => inLine.some((rect) => overlaps(rect, region)));
}

/** What a reflow opened room for, or closed over. It takes the leftovers that it explains. */
function besideMove(move: Move, others: Move[], { before, after }: Comparison, leftovers: Set<Region>): Change[] {
  const axis = flowAxis(move);
  if (!axis) return [];
  const changes: Change[] = [];
  const [wake, ahead] = [wakeOf(move, axis), wakeOf(move, axis, true)];
  const forward = move[`d${axis}`] > 0;
  const room = axis === 'x' ? padded(wake, 60, 12) : padded(wake, after.width, 60);
  const arrivals = [...leftovers].filter((region) => overlaps(wake, region) && contains(room, region));
  for (const region of arrivals) leftovers.delete(region);
  // Content that scrolls in or out at the picture's far edge has not been added or removed.
  if (arrivals.length > 0 && (forward || !reachesEdge(wake, axis, after)))
    changes.push({ kind: 'added', rect: boundsOf(arrivals) });
  const covered =
    !others.some((other) => other !== move && overlaps(sourceOf(other), padded(ahead, -2))) &&
    hasContent(before, ahead, axis);
  if (covered && !(forward && reachesEdge(shifted(ahead, move.dx, move.dy), axis, after)))
    changes.push({ kind: 'removed', rect: clipped(ahead, before) });
  return changes;
}

/** A plain shape that jumped shows as one removal and one addition. */
function pairUp(changes: Change[], comparison: Comparison): Change[] {
  const gone = new Set<Change>();
  const paired = changes.flatMap((change) => {
    for (const other of change.kind === 'added' ? changes : []) {
      const move = other.kind === 'removed' && !gone.has(other) && asMove(comparison, other.rect, change.rect);
      if (!move) continue;
      gone.add(other);
      return move;
    }
    return [change];
  });
  return paired.filter((change) => !gone.has(change));
}

/** Drops repeats, and the parts of something that is reported whole. */
function distinct(changes: Change[]): Change[] {
  const covers = (whole: Change, part: Change, wholeIsFirst: boolean): boolean => {
    const alike =
      whole.kind === part.kind &&
      whole.from === part.from &&
      whole.to === part.to &&
      whole.dx === part.dx &&
      whole.dy === part.dy;
    const extent = boundsOf([whole.rect, whole.earlier ?? whole.rect]);
    const belongs =
      alike ||
      (whole.kind === 'resized' && heightOf(extent) < 120 && part.kind !== 'recolored' && part.kind !== 'resized');
    return (
      belongs &&
      contains(padded(extent, 1), part.rect) &&
      (!alike || wholeIsFirst || areaOf(whole.rect) > areaOf(part.rect))
    );
  };
  return changes.filter((part, at) => !changes.some((whole, index) => index !== at && covers(whole, part, index < at)));
}

function explain(comparison: Comparison, regions: Region[], look: (before: Canvas) => Comparison): Change[] {
  const { before } = comparison;
  const rest = (moves: Move[]): [Comparison, Region[]] => {
    if (moves.length === 0) return [comparison, regions];
    const residue = look(replay(before, moves));
    return [residue, findRegions(residue).filter((region) => !isAntiAliasing(residue, region))];
  };
  const candidates = findMoves(comparison, regions);
  const first = rest(candidates);
  const moves = candidates.filter((move) => isRealMove(move, comparison, first[1]));
  const [residue, remaining] = moves.length === candidates.length ? first : rest(moves);

  const leftovers = new Set(remaining);
  const flowed = moves.flatMap((move) => besideMove(move, moves, comparison, leftovers));
  const largest = [...leftovers].sort((a, b) => b.pixels - a.pixels);
  const carried = (change: Change): Change => {
    const carrier = moves.find((move) => contains(move, change.rect));
    if (!carrier) return change;
    const earlier = shifted(change.earlier ?? change.rect, -carrier.dx, -carrier.dy);
    return { ...change, earlier, rect: change.kind === 'removed' ? earlier : change.rect };
  };
  const named = pairUp(
    largest.slice(0, MOST_CHANGES).flatMap((region) => classify(residue, region)),
    residue,
  ).map(carried);
  const surplus: Change[] =
    largest.length > MOST_CHANGES ? [{ kind: 'changed', rect: boundsOf(largest.slice(MOST_CHANGES)) }] : [];
  const moved = moves.map(
    ({ dx, dy, ...rect }): Change => ({ kind: 'moved', rect: trimmed(comparison.after, rect), dx, dy }),
  );
  return [...distinct([...moved, ...flowed, ...named]), ...surplus];
}

/** Every difference between two pictures, named by its pixels, top to bottom. */
export function findChanges(earlier: Canvas, later: Canvas, ignore: Rect[], lossy: boolean): Changes {
  const [width, height] = [Math.max(earlier.width, later.width), Math.max(earlier.height, later.height)];
  const after = extended(later, width, height);
  const notes = new Set<string>();
  const look = (before: Canvas): Comparison => {
    const comparison = compare(before, after);
    for (const rect of ignore) clearMask(comparison, rect);
    if (removeCompressionNoise(comparison, lossy)) notes.add('Compression noise was ignored.');
    return comparison;
  };
  const comparison = look(extended(earlier, width, height));
  const marked = findRegions(comparison);
  const regions = marked.filter((region) => !isAntiAliasing(comparison, region));
  if (regions.length < marked.length) notes.add('Differences in anti-aliasing were ignored.');

  const placed = (regions.length > 0 ? explain(comparison, regions, look) : []).map((change) => ({
    ...change,
    rect: clipped(change.rect, change.kind === 'removed' ? earlier : later),
  }));
  const changes = placed
    .filter(({ rect }) => widthOf(rect) > 0 && heightOf(rect) > 0)
    .sort((a, b) => a.rect.y1 - b.rect.y1 || a.rect.x1 - b.rect.x1);
  const [was, is] = [earlier, later].map((canvas) => ({ x1: 0, y1: 0, x2: canvas.width, y2: canvas.height }));
  if (sizeOf(was) !== sizeOf(is)) {
    notes.add(`The picture went from ${sizeOf(was)} to ${sizeOf(is)}.`);
    const pushed = later.width === earlier.width && changes.some(({ dy }) => dy === later.height - earlier.height);
    if (!pushed) changes.unshift({ kind: 'resized', rect: is, from: sizeOf(was), to: sizeOf(is) });
  }
  const unshared =
    areaOf(was) + areaOf(is) - 2 * Math.min(earlier.width, later.width) * Math.min(earlier.height, later.height);
  return {
    changes,
    changedShare: Math.min(1, (sum(regions.map(({ pixels }) => pixels)) + unshared) / (width * height)),
    notes: [...notes],
  };
}
