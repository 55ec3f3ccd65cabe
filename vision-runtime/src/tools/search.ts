import * as z from 'zod';
import { formatBox } from '../evidence/text.js';
import { clipped, type Rect, toBox } from '../image/rect.js';
import { unavailable } from '../model/pending.js';
import { ground } from '../screen/ground.js';
import { confidenceOf } from '../screen/verdicts.js';
import { boxOutput, imageInput, imageLine, imageOutput, type OpenImage } from './image-input.js';
import { searchWithModel } from './model-search.js';
import { modelEvidence, modelOutput, modelReport } from './model-use.js';
import { understand } from './screen-layout.js';
import type { ToolContext } from './tool.js';

const MOST_MATCHES = 50;
const NOT_INSTALLED =
  'None is installed, and a search on a screenshot starts no download. "sk-vision setup --model" adds one.';

export const searchInput = z.strictObject({
  ...imageInput,
  target: z.string().trim().min(1).describe('By text, role, icon, colour, order or relation: "the field below Email"'),
});

const outcome = z.object({
  status: z.enum(['found', 'absent', 'unknown']),
  /** When nothing matched, the things that came nearest. */
  closest: z.array(z.object({ role: z.string(), text: z.string(), box: boxOutput })).optional(),
  model: modelOutput.optional(),
});

export const searchOutput = { ...imageOutput, ...outcome.shape };

export const matchOutput = {
  label: z.string(),
  confidence: z.number().nullable(),
  by: z.enum(['text', 'layout', 'model']),
};

export interface Search extends z.infer<typeof outcome> {
  matches: (z.infer<z.ZodObject<typeof matchOutput>> & { rect: Rect })[];
}

/** Measures first. `mayDownload` is for callers that were asked for a model; otherwise only a photograph starts a download. */
export async function search(
  image: OpenImage,
  task: 'detect' | 'point',
  target: string,
  context: ToolContext,
  mayDownload = false,
): Promise<Search> {
  const { screen, layout } = await understand(image, context);
  const { status, found, closest: nearest } = ground(target, layout, task === 'point');
  const matches = found.slice(0, MOST_MATCHES).map((match) => ({
    rect: clipped(match.rect, layout),
    label: match.element.text || match.element.role,
    confidence: confidenceOf(match),
    by: match.by,
  }));
  if (status === 'found') return { status, matches };
  const closest = nearest.map((element) => ({ role: element.role, text: element.text, box: toBox(element) }));
  if (status === 'absent') return { status, matches, closest };

  const { models, settings } = context;
  const allowed = mayDownload || screen.photo || models.installed || settings.model === 'none';
  const { value = [], missing } = allowed
    ? await searchWithModel(image, layout, task, target, context)
    : unavailable(NOT_INSTALLED);
  return {
    status: missing ? 'unknown' : value.length > 0 ? 'found' : 'absent',
    matches: value.map((sighting) => ({ ...sighting, label: target, by: 'model' })),
    closest,
    model: modelReport(context, missing),
  };
}

/** Pixels, then the same from 0 to 1. */
export const bothForms = (numbers: number[], { width, height }: { width: number; height: number }): string =>
  `${formatBox(numbers)} (0-1: ${numbers.map((value, at) => Number((value / (at % 2 ? height : width)).toFixed(4)))})`;

export const matchLine = ({ label, confidence, by }: z.infer<z.ZodObject<typeof matchOutput>>, where: string): string =>
  `${JSON.stringify(label)} at ${where}, by ${by}${confidence === null ? '' : `, confidence ${confidence}`}`;

export function searchEvidence(result: z.infer<z.ZodObject<typeof searchOutput>>, lines: string[]): string {
  const { status, model, closest = [] } = result;
  const nearest = closest.map(({ role, text, box }) => `${role} ${JSON.stringify(text)} ${formatBox(box)}`);
  return [
    imageLine(result),
    `Status: ${status}`,
    ...(model ? [modelEvidence(model, lines.join('\n') || 'It saw no such thing.')] : lines),
    ...(nearest.length > 0 ? [`Closest things seen: ${nearest.join('; ')}`] : []),
  ].join('\n');
}
