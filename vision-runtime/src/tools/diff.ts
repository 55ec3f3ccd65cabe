import * as z from 'zod';
import { VisionError } from '../errors.js';
import { percent } from '../evidence/text.js';
import { changeOutput, changeSentence, compareImages } from './comparison.js';
import { imageInput, openImage, regionInput } from './image-input.js';
import { askModel, modelEvidence, modelOutput, subjectOf } from './model-use.js';
import { defineTool, jsonInput } from './tool.js';

const view = z.object({ text: z.string(), model: modelOutput });

/** One box stands for a list of one, and `;` also parts boxes. */
function asList(value: unknown): unknown {
  if (typeof value === 'string') return value.split(';').filter((box) => box.trim());
  return Array.isArray(value) && typeof value[0] === 'number' ? [value] : value;
}

export const diff = defineTool({
  title: 'Diff',
  description:
    'Say what changed from one image to a later one: moved, added, removed, recoloured, reworded or resized.',
  input: z.strictObject({
    ...imageInput,
    otherPath: z.string().optional().describe('The later image'),
    otherImage: z.string().optional(),
    ignore: jsonInput(z.preprocess(asList, z.array(regionInput))).optional(),
    describe: jsonInput(z.boolean()).optional().describe("Add the vision model's view of both"),
  }),
  output: z.object({
    changedShare: z.number(),
    changes: z.array(changeOutput),
    notes: z.array(z.string()),
    path: z.string(),
    descriptions: z.array(view).optional(),
  }),
  async run({ otherPath, otherImage, ignore = [], describe, ...input }, context) {
    if (!otherPath && !otherImage)
      throw new VisionError('INVALID_INPUT', 'There is nothing to compare with. Give "otherPath" or "otherImage".');
    const images = await Promise.all(
      [input, { path: otherPath, image: otherImage }].map((each) => openImage(each, context)),
    );
    const { draw, ...measured } = await compareImages(images, ignore, context);
    const views = describe
      ? await Promise.all(images.map((image) => askModel(subjectOf(image), '', undefined, context)))
      : undefined;
    return {
      ...measured,
      path: await context.store.writeOutput(await draw()),
      descriptions: views?.map(({ words = '', model }) => ({ text: words, model })),
    };
  },
  evidence: ({ changedShare, changes, notes, path, descriptions = [] }) =>
    [
      changes.length === 0
        ? 'No changes.'
        : `${changes.length} ${changes.length === 1 ? 'change' : 'changes'}, in ${percent(changedShare)} of the pixels.`,
      ...notes,
      `Picture: ${path}`,
      ...changes.map((each, at) => `${at + 1}. ${changeSentence(each)}`),
      ...descriptions.map(({ text, model }, at) => `${at ? 'After' : 'Before'}. ${modelEvidence(model, text)}`),
    ].join('\n'),
});
