import * as z from 'zod';
import { VisionError } from '../errors.js';
import {
  alignment,
  expectations,
  type Finding,
  ordering,
  presence,
  readability,
  state,
  undecided,
} from '../screen/verdicts.js';
import { changeSentence, compareImages } from './comparison.js';
import type { OpenImage } from './image-input.js';
import { askModel, subjectOf } from './model-use.js';
import { understand } from './screen-layout.js';
import type { ToolContext } from './tool.js';

const words = z.string().trim().min(1);
const kind = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), parameters: z.object(shape) });
const expectation = z.enum(['present', 'absent']);

export const judgment = z.discriminatedUnion('type', [
  kind('presence', { subject: words, expectation: expectation.default('present') }),
  kind('absence', { subject: words, expectation: expectation.default('absent') }),
  kind('alignment', {
    subject: words,
    axis: z.enum(['horizontal', 'vertical', 'both']),
    expectation: words,
    tolerance: z.enum(['strict', 'loose']).default('loose'),
  }),
  kind('ordering', { direction: z.enum(['ltr', 'ttb']), expected: z.array(words).min(2) }),
  kind('equality', {
    subjects: z.array(words).length(2).optional(),
    threshold: z.enum(['exact', 'perceptual']).default('perceptual'),
  }),
  kind('layout', { expectations: z.union([words, z.array(words).transform((all) => all.join('\n'))]) }),
  kind('readability', { subject: words }),
  kind('state', { subject: words, expectedState: words }),
  kind('diff', { baseline: words.optional(), current: words.optional() }),
  kind('describe', { focus: words.optional() }),
]);
export type Judgment = z.output<typeof judgment>;

export const reportOutput = z.object({
  id: z.string(),
  status: z.enum(['ok', 'error', 'insufficient-evidence']),
  verdict: z.enum(['pass', 'fail', 'inconclusive']).optional(),
  confidence: z.number().optional(),
  observations: z.array(
    z.object({
      imageLabel: z.string(),
      subject: z.string(),
      properties: z.record(z.string(), z.unknown()).optional(),
      note: z.string().optional(),
    }),
  ),
  diff: z.array(z.object({ from: z.string(), to: z.string(), description: z.string() })).optional(),
  reasoning: z.string(),
  errors: z
    .array(
      z.object({ imageLabel: z.string(), code: z.enum(['file_not_found', 'unsupported_format', 'model_unavailable']) }),
    )
    .optional(),
});
export type Report = z.output<typeof reportOutput>;

export interface Labelled {
  label: string;
  image: OpenImage;
}

/** Two images by their labels, or in the order given when the labels name neither. */
function pairOf(images: Labelled[], labels: (string | undefined)[]): Labelled[] {
  const named = labels.flatMap((label) => images.find((each) => each.label === label) ?? []);
  if (named.length === 2) return named;
  if (images.length === 2) return images;
  throw new VisionError(
    'INVALID_INPUT',
    'This judgment compares two images. Give "otherPath", or label two of the request\'s "images".',
  );
}

async function compared(
  asked: Extract<Judgment, { type: 'equality' | 'diff' }>,
  images: Labelled[],
  context: ToolContext,
): Promise<Omit<Report, 'id'>> {
  const pair = pairOf(
    images,
    asked.type === 'diff' ? [asked.parameters.baseline, asked.parameters.current] : (asked.parameters.subjects ?? []),
  );
  const { changes, notes, changedShare } = await compareImages(
    pair.map(({ image }) => image),
    [],
    context,
  );
  const equal =
    changes.length === 0 && (asked.type !== 'equality' || asked.parameters.threshold !== 'exact' || notes.length === 0);
  return {
    status: 'ok',
    verdict: asked.type === 'diff' ? 'inconclusive' : equal ? 'pass' : 'fail',
    confidence: 1,
    observations: [
      { imageLabel: pair[1].label, subject: 'changes', properties: { count: changes.length, changedShare } },
    ],
    diff: changes.map((change) => ({
      from: change.from ?? pair[0].label,
      to: change.to ?? pair[1].label,
      description: changeSentence(change),
    })),
    reasoning: [`${changes.length} changes were measured.`, ...notes].join(' '),
  };
}

async function measured(
  asked: Exclude<Judgment, { type: 'equality' | 'diff' }>,
  image: OpenImage,
  context: ToolContext,
): Promise<Finding> {
  const { layout, screen } = await understand(image, context);
  switch (asked.type) {
    case 'presence':
    case 'absence':
      return presence(asked.parameters.subject, asked.parameters.expectation === 'present', layout);
    case 'alignment': {
      const { subject, axis, expectation: place, tolerance } = asked.parameters;
      return alignment(
        subject,
        axis === 'both' ? ['x', 'y'] : [axis === 'horizontal' ? 'x' : 'y'],
        place,
        tolerance,
        layout,
      );
    }
    case 'ordering':
      return ordering(asked.parameters.expected, asked.parameters.direction === 'ltr' ? 'x' : 'y', layout);
    case 'layout':
      return expectations(asked.parameters.expectations, layout);
    case 'readability':
      return readability(asked.parameters.subject, layout);
    case 'state':
      return state(asked.parameters.subject, asked.parameters.expectedState, layout);
    case 'describe': {
      const { focus = '' } = asked.parameters;
      const said =
        screen.photo && context.models.installed
          ? (await askModel(subjectOf(image), focus && `Describe ${focus}.`, undefined, context)).words
          : undefined;
      const observations = layout.elements
        .filter(({ text }) => text)
        .slice(0, 100)
        .map(({ role, text, x1, y1, x2, y2 }) => ({ subject: text, properties: { role, box: [x1, y1, x2, y2] } }));
      return {
        ...undecided(
          said
            ? `A model's interpretation, not measured: ${said}`
            : `${layout.elements.length} elements were measured.`,
        ),
        observations,
      };
    }
  }
}

/** Never starts a download. */
export async function judge(id: string, asked: Judgment, images: Labelled[], context: ToolContext): Promise<Report> {
  if (asked.type === 'equality' || asked.type === 'diff') return { id, ...(await compared(asked, images, context)) };
  const [{ image, label }] = images;
  const { observations, ...finding } = await measured(asked, image, context);
  return { id, status: 'ok', ...finding, observations: observations.map((each) => ({ imageLabel: label, ...each })) };
}

export const reportEvidence = ({ verdict, reasoning, observations, diff = [] }: Report): string =>
  [
    `Verdict: ${verdict}`,
    reasoning,
    ...diff.map(({ description }) => `- ${description}`),
    ...observations.flatMap(({ subject, properties }) =>
      properties ? [`- ${JSON.stringify(subject)}: ${JSON.stringify(properties)}`] : [],
    ),
  ].join('\n');
