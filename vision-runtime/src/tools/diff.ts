import * as z from 'zod';
import { VisionError } from '../errors.js';
import { maskSecrets } from '../evidence/secrets.js';
import { formatBox } from '../evidence/text.js';
import { checkPixels } from '../image/limits.js';
import { clipped, toBox } from '../image/rect.js';
import { parseRegion } from '../image/region.js';
import { attempt } from '../model/pending.js';
import { canvasOf } from '../pixels/colour.js';
import { CHANGE_KINDS } from '../screen/change.js';
import { drawChanges } from '../screen/change-picture.js';
import { findChanges } from '../screen/changes.js';
import { putIntoWords } from '../screen/wording.js';
import { READER } from '../text/reader.js';
import { percent } from './colors.js';
import { boxOutput, imageInput, openImage, regionInput } from './image-input.js';
import { askModel, modelEvidence, modelOutput, subjectOf } from './model-use.js';
import { defineTool, jsonInput } from './tool.js';

const change = z.object({
  kind: z.enum(CHANGE_KINDS),
  box: boxOutput,
  label: z.string().optional(),
  dx: z.int().optional(),
  dy: z.int().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
});
const LOSSY = ['jpeg', 'avif', 'heic'];
const view = z.object({ text: z.string(), model: modelOutput });

/** One box stands for a list of one, and `;` also parts boxes. */
function asList(value: unknown): unknown {
  if (typeof value === 'string') return value.split(';').filter((box) => box.trim());
  return Array.isArray(value) && typeof value[0] === 'number' ? [value] : value;
}

function sentence({ kind, box, label, dx = 0, dy = 0, from, to }: z.output<typeof change>): string {
  const steps = [
    dx && `${Math.abs(dx)} px ${dx > 0 ? 'right' : 'left'}`,
    dy && `${Math.abs(dy)} px ${dy > 0 ? 'down' : 'up'}`,
  ].filter(Boolean);
  const [was, is] = [from, to].map((value) => (kind === 'text' ? JSON.stringify(value) : value));
  const parts = [
    label && JSON.stringify(label),
    kind === 'text' ? 'text changed' : kind,
    steps.join(' and '),
    from && `from ${was} to ${is}`,
  ];
  return `${parts.filter(Boolean).join(' ')} at ${formatBox(box)}`;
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
    changes: z.array(change),
    notes: z.array(z.string()),
    path: z.string(),
    descriptions: z.array(view).optional(),
  }),
  async run({ otherPath, otherImage, ignore = [], describe, ...input }, context) {
    if (!otherPath && !otherImage)
      throw new VisionError('INVALID_INPUT', 'There is nothing to compare with. Give "otherPath" or "otherImage".');
    context.workers.light.warmUp(READER);
    const images = await Promise.all(
      [input, { path: otherPath, image: otherImage }].map((each) => openImage(each, context)),
    );
    const size = {
      width: Math.max(...images.map(({ picture }) => picture.width)),
      height: Math.max(...images.map(({ picture }) => picture.height)),
    };
    checkPixels(size.width, size.height, 'The area that both images cover');
    const ignored = ignore.map((box) => parseRegion(box, size));
    const [before, after] = await Promise.all(images.map(async ({ picture }) => canvasOf(await picture.pixels())));
    const measured = findChanges(
      before,
      after,
      ignored,
      images.some(({ picture }) => LOSSY.includes(picture.format)),
    );
    const mask = context.settings.showSecrets ? String : maskSecrets;
    const { value: changes = measured.changes, missing } = await attempt(
      (options) => putIntoWords(measured.changes, before, after, mask, { ...context, ...options }),
      context,
    );
    const [png, descriptions] = await Promise.all([
      drawChanges(after, changes),
      describe ? Promise.all(images.map((image) => askModel(subjectOf(image), '', undefined, context))) : undefined,
    ]);
    return {
      changedShare: Number(measured.changedShare.toPrecision(3)),
      changes: changes.map(({ kind, rect, label, dx, dy, from, to }) => ({
        kind,
        box: toBox(clipped(rect, size)),
        label,
        dx,
        dy,
        from,
        to,
      })),
      notes: [...measured.notes, ...(missing ? [`The text at the changes was not read: ${missing.note}`] : [])],
      path: await context.store.writeOutput(png),
      descriptions: descriptions?.map(({ words = '', model }) => ({ text: words, model })),
    };
  },
  evidence: ({ changedShare, changes, notes, path, descriptions = [] }) =>
    [
      changes.length === 0
        ? 'No changes.'
        : `${changes.length} ${changes.length === 1 ? 'change' : 'changes'}, in ${percent(changedShare)} of the pixels.`,
      ...notes,
      `Picture: ${path}`,
      ...changes.map((each, at) => `${at + 1}. ${sentence(each)}`),
      ...descriptions.map(({ text, model }, at) => `${at ? 'After' : 'Before'}. ${modelEvidence(model, text)}`),
    ].join('\n'),
});
