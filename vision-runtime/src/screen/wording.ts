import { boundsOf, clipped, heightOf, overlapX, overlapY, padded, type Rect, widthOf } from '../image/rect.js';
import type { Canvas } from '../pixels/colour.js';
import { type Glimpse, glimpse } from '../text/glimpse.js';
import type { TextContext } from '../text/paddle.js';
import type { Change } from './change.js';
import { overlaps } from './replay.js';

/** A larger change is labelled by the text at its top. */
const TALLEST_READ = 140;
const MOST_READ = 60;
const LONGEST_LABEL = 60;

const readable = (rect: Rect): Rect => ({ ...rect, y2: Math.min(rect.y2, rect.y1 + TALLEST_READ) });
const wordsOf = (found: Glimpse[]): string => found.map(({ text }) => text).join(' ');

function reworded(change: Change, was: Glimpse[], is: Glimpse[]): Change | undefined {
  const [from, to] = [wordsOf(was), wordsOf(is)];
  if (!from || !to || from === to || heightOf(change.rect) > TALLEST_READ) return undefined;
  // Something new that only stands beside a line, such as an icon, can disturb its reading.
  const lettering = boundsOf([...was, ...is]);
  const inLine =
    overlapY(lettering, change.rect) > 0.6 * heightOf(change.rect) &&
    overlapX(lettering, change.rect) > 0.7 * widthOf(change.rect);
  if (!inLine && (change.kind === 'added' || change.kind === 'removed')) return undefined;
  return { kind: 'text', rect: boundsOf(is), from, to };
}

/** Reads the text at each change: it labels the change, or turns out to be the change. `mask` hides secrets. */
export async function putIntoWords(
  changes: Change[],
  before: Canvas,
  after: Canvas,
  mask: (text: string) => string,
  context: TextContext,
): Promise<Change[]> {
  const read = changes
    .filter(({ kind, rect }) => kind !== 'resized' || heightOf(rect) < after.height)
    .slice(0, MOST_READ);
  const places = read.flatMap(({ kind, rect, earlier, strokes }) => {
    // Added or removed letters are compared with the word that they joined or left.
    const reach = strokes ? Math.min(12, 0.7 * heightOf(rect)) : 0;
    const place = (canvas: Canvas, area: Rect, wanted: boolean) =>
      wanted ? { canvas, rect: clipped(padded(readable(area), reach, 0), canvas) } : undefined;
    return [
      place(before, earlier ?? rect, Boolean(strokes) || kind === 'removed'),
      place(after, rect, Boolean(strokes) || kind !== 'removed'),
    ];
  });
  const found = await glimpse(places, context);
  const worded = changes.map((change): Change => {
    const at = read.indexOf(change);
    if (at < 0) return change;
    const [was, is] = [found[2 * at], found[2 * at + 1]];
    const text = reworded(change, was, is);
    if (text) return { ...text, from: mask(text.from ?? ''), to: mask(text.to ?? '') };
    const own = (change.kind === 'removed' ? was : is).slice(0, 6);
    const label = mask(wordsOf(own));
    return label
      ? { ...change, label: label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label }
      : change;
  });
  const repeats = (change: Change, at: number): boolean =>
    change.kind === 'text' &&
    worded
      .slice(0, at)
      .some((other) => other.kind === 'text' && other.to === change.to && overlaps(other.rect, change.rect));
  return worded.filter((change, at) => !repeats(change, at));
}
