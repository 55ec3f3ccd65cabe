import * as z from 'zod';
import { VisionError } from '../errors.js';
import { type Rect, toBox } from '../image/rect.js';
import { looksLikeRegion, parseRegion } from '../image/region.js';
import { cutOut } from '../model/cut-out.js';
import { attempt } from '../model/pending.js';
import {
  boxOutput,
  imageInput,
  imageLine,
  imageOutput,
  type OpenImage,
  openImage,
  regionInput,
} from './image-input.js';
import { bothForms, search } from './search.js';
import { defineTool, type ToolContext } from './tool.js';

async function boxFor(target: string, image: OpenImage, context: ToolContext): Promise<Rect> {
  if (looksLikeRegion(target)) return parseRegion(target, image.picture);
  const { matches, model } = await search(image, 'detect', target, context, true);
  if (matches[0]) return matches[0].rect;
  const cause =
    !model || model.state === 'answered'
      ? `There is no "${target}" to be seen.`
      : `"${target}" could not be looked for. ${model.note}`;
  throw new VisionError(
    model?.state === 'pending' ? 'PROVIDER_TIMEOUT' : 'EMPTY_RESULT',
    `${cause} A box "x1,y1,x2,y2" also works as the target.`,
  );
}

export const segment = defineTool({
  title: 'Segment',
  description: 'Cut an object out as a PNG with a transparent background.',
  input: z.strictObject({ ...imageInput, target: regionInput.describe('Words, or a box "x1,y1,x2,y2"') }),
  output: z.object({ ...imageOutput, path: z.string(), box: boxOutput, confidence: z.number() }),
  async run(input, context) {
    const image = await openImage(input, context);
    const box = await boxFor(input.target, image, context);
    const { value, missing } = await attempt(
      (options) => cutOut(image.picture, box, { ...context, ...options }),
      context,
    );
    if (missing)
      throw new VisionError(missing.code, `The box is [${toBox(box)}], but it was not cut out. ${missing.note}`);
    if (!value)
      throw new VisionError('EMPTY_RESULT', `SAM found no object in [${toBox(box)}]. Give a box that fits one object.`);
    return {
      ...image.summary,
      path: await context.store.writeOutput(value.png),
      box: toBox(value.rect),
      confidence: Math.round(100 * value.confidence) / 100,
    };
  },
  evidence: (result) =>
    `${imageLine(result)}\nCut-out: ${result.path}\nBox: ${bothForms(result.box, result)}\nThe outline is SAM's interpretation, confidence ${result.confidence}.`,
});
