import * as z from 'zod';
import { formatBox } from '../evidence/text.js';
import { clipped, type Rect } from '../image/rect.js';
import { unavailable } from '../model/pending.js';
import { imageInput, imageLine, imageOutput, type OpenImage } from './image-input.js';
import { type ModelReport, modelEvidence, modelOutput, modelReport, subjectOf } from './model-use.js';
import { readScreen } from './screen-text.js';
import type { ToolContext } from './tool.js';

const NOT_INSTALLED =
  'No model is installed, and a search on a screenshot starts no download. Run "sk-vision setup --model", or use ocr for the boxes of text.';

export const searchInput = z.strictObject({
  ...imageInput,
  target: z.string().trim().min(1).describe('What to look for, in words'),
});

export const searchOutput = { ...imageOutput, status: z.enum(['found', 'absent', 'unknown']), model: modelOutput };

export const matchOutput = {
  label: z.string(),
  confidence: z.number().nullable(),
  by: z.enum(['text', 'layout', 'model']),
};

export interface Match {
  rect: Rect;
  label: string;
  confidence: number | null;
  by: 'model';
}

export interface Search {
  status: z.infer<typeof searchOutput.status>;
  matches: Match[];
  model: ModelReport;
}

/** `mayDownload` is for callers that the user has asked for a model; otherwise only a photograph starts a download. */
export async function search(
  image: OpenImage,
  task: 'detect' | 'point',
  target: string,
  context: ToolContext,
  mayDownload = false,
): Promise<Search> {
  const { models, settings } = context;
  const allowed =
    mayDownload || models.installed || settings.model === 'none' || (await readScreen(image, undefined, context)).photo;
  const { value, missing } = allowed
    ? await models.locate(subjectOf(image), task, target, context)
    : unavailable(NOT_INSTALLED);
  const { width, height } = image.picture;
  const matches = (value ?? []).map(({ box: [x1, y1, x2, y2], confidence }): Match => {
    const [left, top] = [Math.min(width - 1, Math.round(x1 * width)), Math.min(height - 1, Math.round(y1 * height))];
    const rect = clipped(
      { x1: left, y1: top, x2: Math.max(1, left + 1, x2 * width), y2: Math.max(1, top + 1, y2 * height) },
      image.picture,
    );
    return { rect, label: target, confidence: confidence && Math.round(100 * confidence) / 100, by: 'model' };
  });
  matches.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0));
  return {
    status: missing ? 'unknown' : matches.length > 0 ? 'found' : 'absent',
    matches,
    model: modelReport(context, missing),
  };
}

/** Pixels, then the same from 0 to 1. */
export const bothForms = (numbers: number[], { width, height }: { width: number; height: number }): string =>
  `${formatBox(numbers)} (0-1: ${numbers.map((value, at) => Number((value / (at % 2 ? height : width)).toFixed(4)))})`;

export const matchLine = ({ label, confidence, by }: z.infer<z.ZodObject<typeof matchOutput>>, where: string): string =>
  `${JSON.stringify(label)} at ${where}, by ${by}${confidence === null ? '' : `, confidence ${confidence}`}`;

export const searchEvidence = (result: z.infer<z.ZodObject<typeof searchOutput>>, lines: string[]): string =>
  [
    imageLine(result),
    `Status: ${result.status}`,
    modelEvidence(result.model, lines.join('\n') || 'It saw no such thing.'),
  ].join('\n');
