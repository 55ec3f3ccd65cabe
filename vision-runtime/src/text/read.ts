import type { ModelOptions } from '../call.js';
import type { Picture } from '../image/decode.js';
import { clipped, type Rect, shifted, toBox } from '../image/rect.js';
import { attempt, type Missing } from '../model/pending.js';
import { sum } from '../statistics.js';
import { holdsCjk, readCjk } from './cjk.js';
import { compose, type Placer } from './compose.js';
import type { TextContext } from './paddle.js';
import { findPanes } from './panes.js';
import { isGrainy, readPhoto } from './photo.js';
import { type Phrase, toPhrases } from './phrases.js';
import { readSegments, surveyOf } from './reader.js';
import type { Reading } from './reading.js';

/** A grainy picture with this much sure text is a screen all the same, such as a terminal over a wallpaper. */
const SCREENFUL = 120;

export interface Screen {
  reading: Reading;
  photo: boolean;
  /** Why PP-OCR, which this picture needed, did not read it. */
  missing?: Missing;
}

const isSureWording = ({ characters }: Phrase): boolean =>
  characters.filter(({ text }) => /[\p{L}\d]/u.test(text)).length > 3 &&
  characters.every(({ confidence }) => confidence > 0.8);

export async function readText(
  picture: Picture,
  region: Rect | undefined,
  context: TextContext & ModelOptions,
): Promise<Screen> {
  const found = await surveyOf(region ? picture.cropped(region) : picture);
  const { canvas } = found;
  const attempts = await readSegments([found], context);
  const sure = isGrainy(canvas) ? attempts.flatMap(toPhrases).filter(isSureWording) : undefined;
  const photo = sure !== undefined && sum(sure.map(({ characters }) => characters.length)) < SCREENFUL;
  const { value, missing } = photo
    ? await attempt((options) => readPhoto(canvas, { ...context, ...options }), context)
    : await attempt((options) => readCjk(attempts.filter(holdsCjk), canvas, { ...context, ...options }), context);
  const phrases = photo ? (value ?? sure) : attempts.flatMap(toPhrases);
  const place: Placer = (rect) => toBox(shifted(clipped(rect, canvas), region?.x1 ?? 0, region?.y1 ?? 0));
  return { reading: findPanes(phrases, canvas).map((pane) => compose(pane, place)), photo, missing };
}
