import spec from '../../models/reader.json' with { type: 'json' };
import type { Picture } from '../image/decode.js';
import { packagePath } from '../package.js';
import { type Canvas, canvasOf, flatten } from '../pixels/colour.js';
import type { Network } from '../worker/protocol.js';
import { type Blob, findBlobs } from './blobs.js';
import { measureInk } from './ink.js';
import type { TextContext } from './paddle.js';
import { type Attempt, bestAttempts } from './phrases.js';
import { lookAgain } from './second-look.js';
import { findSegments } from './segments.js';
import { eraseSpaceDots } from './space-dots.js';
import { joinStacks } from './stacks.js';
import { drawSheet, type FoundText } from './strips.js';
import { readTwinsAlike } from './twins.js';

export const READER: Network = { network: 'reader', source: packagePath('vision-runtime', 'models') };

export function findText(canvas: Canvas): FoundText & { blobs: Blob[] } {
  const ink = measureInk(canvas);
  const blobs = findBlobs(ink);
  return { canvas, ink, blobs, segments: joinStacks(eraseSpaceDots(findSegments(blobs, ink), blobs, ink)) };
}

type Survey = ReturnType<typeof findText>;

const surveys = new WeakMap<Picture, Survey>();

/** A picture's pixels and marks, which reading and layout share within one call. */
export async function surveyOf(picture: Picture): Promise<Survey> {
  let survey = surveys.get(picture);
  if (!survey) {
    const canvas = canvasOf(await picture.pixels());
    if (picture.header.hasAlpha) flatten(canvas);
    survey = findText(canvas);
    surveys.set(picture, survey);
  }
  return survey;
}

async function readOnce(found: FoundText[], context: TextContext): Promise<Attempt[]> {
  const { strips, widths, bytes } = drawSheet(found);
  if (strips.length === 0) return [];
  const rows = await context.store.withScratchFile(bytes, (file) =>
    context.workers.light.request('read', { ...READER, file, height: spec.height, widths }, context),
  );
  return bestAttempts(strips, rows);
}

/** Runs the screen reader over the segments of one or more pictures. */
export async function readSegments(found: FoundText[], context: TextContext): Promise<Attempt[]> {
  const attempts = await lookAgain(await readOnce(found, context), (again) => readOnce(again, context));
  readTwinsAlike(attempts);
  return attempts;
}
