import { clipped, heightOf, overlapX, overlapY, padded, type Rect, shifted } from '../image/rect.js';
import { type Canvas, cropOf, flatten } from '../pixels/colour.js';
import { plainText } from './compose.js';
import type { TextContext } from './paddle.js';
import { toPhrases } from './phrases.js';
import { findText, readSegments } from './reader.js';
import { findRows } from './rows.js';

/** Rows above and below a place, so that the letters and buttons that it cuts through are whole. */
const MARGIN = 30;

export interface Glimpse extends Rect {
  text: string;
}

/** The whole phrases that touch each place, in reading order. All places are read in one request. */
export async function glimpse(
  places: ({ canvas: Canvas; rect: Rect } | undefined)[],
  context: TextContext,
): Promise<Glimpse[][]> {
  const bands = places.map((place) => {
    if (!place || heightOf(place.rect) <= 0) return undefined;
    const { canvas, rect } = place;
    const band = clipped(
      { ...padded(rect, 0, MARGIN + Math.min(MARGIN, heightOf(rect) / 2)), x1: 0, x2: canvas.width },
      canvas,
    );
    const wanted = shifted(rect, 0, -band.y1);
    const touches = (other: Rect): boolean =>
      overlapX(other, wanted) > 0 && overlapY(other, wanted) > 0.4 * Math.min(heightOf(other), heightOf(wanted));
    const found = findText(flatten(cropOf(canvas, band)));
    return { ...found, whole: canvas, top: band.y1, touches, segments: found.segments.filter(touches) };
  });
  const attempts = await readSegments(
    bands.flatMap((band) => band ?? []),
    context,
  );
  return bands.map((band) => {
    if (!band) return [];
    const phrases = attempts
      .filter(({ strip }) => strip.canvas === band.canvas)
      .flatMap(toPhrases)
      .filter(band.touches);
    return findRows(phrases)
      .flatMap((row) => row.phrases)
      .map((phrase) => ({ ...clipped(shifted(phrase, 0, band.top), band.whole), text: plainText(phrase.characters) }));
  });
}
