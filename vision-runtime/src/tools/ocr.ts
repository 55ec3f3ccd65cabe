import * as z from 'zod';
import { textEvidence } from '../evidence/text.js';
import { codeBlocks } from '../text/code.js';
import { findProblems, formatLocation, type Problems } from '../text/problems.js';
import { imageInput, imageLine, imageOutput, openImage, partOf, regionInput } from './image-input.js';
import { readScreen, textOutput, textResult } from './screen-text.js';
import { defineTool } from './tool.js';

const kind = z.enum(['all', 'code', 'error']);

function problemsText({ errors = [], locations = [] }: Partial<Problems>): string {
  const places = locations.length > 0 ? [`Locations: ${locations.map(formatLocation).join(', ')}`] : [];
  return [...errors, ...places].join('\n');
}

export const ocr = defineTool({
  title: 'OCR',
  description:
    'Read the exact text of a screenshot, pane by pane, with indentation. Doubtful words are listed, never corrected.',
  input: z.strictObject({
    ...imageInput,
    kind: kind.default('all').describe('code: the code alone. error: the error and its file locations first'),
    region: regionInput.optional(),
    settings: z.unknown().optional().describe('Ignored'),
  }),
  output: z.object({
    ...imageOutput,
    kind,
    ...textOutput.shape,
    errors: z.array(z.string()).optional(),
    locations: z.array(z.object({ file: z.string(), line: z.int(), column: z.int().optional() })).optional(),
  }),
  async run(input, context) {
    const image = await openImage(input, context);
    const screen = await readScreen(image, partOf(image, input.region).rect, context);
    const result = {
      ...image.summary,
      kind: input.kind,
      ...textResult(input.kind === 'code' ? { ...screen, reading: codeBlocks(screen.reading) } : screen),
    };
    if (input.kind !== 'error') return result;
    const problems = findProblems(screen.reading);
    return { ...result, ...problems, text: [problemsText(problems), result.text].filter(Boolean).join('\n\n') };
  },
  evidence(result) {
    if (result.lines.length === 0 && result.kind === 'code')
      return `${imageLine(result)}\nNo code found; kind "all" gives any other text.`;
    const lead =
      result.kind === 'error' ? `${problemsText(result) || 'No error message recognised.'}\n\nAll text:\n` : '';
    return `${imageLine(result)}\n${lead}${textEvidence(result, lead.length)}`;
  },
});
