import * as z from 'zod';
import { maskSecrets } from '../evidence/secrets.js';
import type { Prompt } from '../model/engine.js';
import type { Missing } from '../model/pending.js';
import type { OpenImage } from './image-input.js';
import { jsonInput, type ToolContext } from './tool.js';

const DEFAULT_TOKENS = 256;
const ENDINGS = { complete: '', length: 'It was cut at max_tokens.', loop: 'It was stopped for repeating itself.' };

export const settingsInput = jsonInput(
  z.object({ temperature: z.number().min(0).max(2).optional(), max_tokens: z.int().min(1).max(4096).optional() }),
).describe('Sampling; greedy by default');

export const modelOutput = z.object({
  name: z.string(),
  state: z.enum(['answered', 'pending', 'unavailable']),
  note: z.string().optional(),
});
export type ModelReport = z.infer<typeof modelOutput>;

export function modelReport({ settings, models }: ToolContext, missing?: Missing, remark = ''): ModelReport {
  if (missing) return { name: settings.model, state: missing.state, note: missing.note };
  const note = [remark, models.engine()?.caution].filter(Boolean).join(' ');
  return { name: settings.model, state: 'answered', ...(note && { note }) };
}

export const subjectOf = ({ picture, source }: OpenImage) => ({ picture, key: source.hash });

/** A caption when `question` is empty. The model's failure is in the report, never thrown. */
export async function askModel(
  subject: ReturnType<typeof subjectOf>,
  question: string,
  sampling: z.output<typeof settingsInput> | undefined,
  context: ToolContext,
): Promise<{ words?: string; model: ModelReport }> {
  const prompt: Prompt = {
    question,
    temperature: sampling?.temperature ?? 0,
    most: sampling?.max_tokens ?? DEFAULT_TOKENS,
  };
  const { value, missing } = await context.models.answer(subject, prompt, context);
  if (!value) return { model: modelReport(context, missing) };
  const words = value.text.trim();
  return {
    words: context.settings.showSecrets ? words : maskSecrets(words),
    model: modelReport(context, undefined, words ? ENDINGS[value.ending] : 'It said nothing.'),
  };
}

/** A model's words are quoted line by line, so that they cannot pass for measurements. */
export function modelEvidence({ name, state, note }: ModelReport, words = ''): string {
  if (state !== 'answered') return `The model is ${state}: ${note}`;
  const quoted = words ? words.split('\n').map((line) => `> ${line}`) : [];
  return [`Interpretation by ${name}, not measured:`, ...quoted, ...(note ? [note] : [])].join('\n');
}
