import * as z from 'zod';
import { VisionError } from '../errors.js';
import { formatBox, textEvidence } from '../evidence/text.js';
import { checkPixels } from '../image/limits.js';
import { toPng } from '../pixels/png.js';
import { boxOutput, imageInput, madeLine, madeOutput, openImage, partOf, regionInput } from './image-input.js';
import { askModel, modelEvidence, modelOutput } from './model-use.js';
import { readScreen, textOutput, textResult } from './screen-text.js';
import { defineTool, jsonInput } from './tool.js';

const said = z.object({ text: z.string(), model: modelOutput });

export const zoom = defineTool({
  title: 'Zoom',
  description: 'Save a region enlarged, and optionally read it or ask the vision model about it.',
  input: z.strictObject({
    ...imageInput,
    region: regionInput.optional(),
    scale: jsonInput(z.number().min(1).max(8)).default(2).describe('1-8, default 2'),
    analyze: z.enum(['none', 'ocr', 'caption', 'query']).optional(),
    question: z.string().trim().optional().describe('For query'),
  }),
  output: z.object({ ...madeOutput, box: boxOutput, analysis: z.union([textOutput, said]).optional() }),
  async run({ scale, question = '', analyze = question ? 'query' : 'none', ...input }, context) {
    if (analyze === 'query' && !question) throw new VisionError('INVALID_INPUT', 'analyze "query" needs a "question".');
    const image = await openImage(input, context);
    const { picture, rect, box } = partOf(image, input.region);
    const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * scale));
    checkPixels(width, height, `At scale ${scale}, the result`);

    async function analyse(): Promise<z.output<typeof textOutput | typeof said> | undefined> {
      if (analyze === 'none') return undefined;
      if (analyze === 'ocr') return textResult(await readScreen(image, rect, context));
      const { words = '', model } = await askModel(
        { picture, key: `${image.source.hash} ${box}` },
        analyze === 'query' ? question : '',
        undefined,
        context,
      );
      return { text: words, model };
    }
    // At a whole scale each pixel becomes an exact square, so that colours and edges can still be measured.
    const enlarged = picture
      .pipeline()
      .resize(width, height, { fit: 'fill', kernel: Number.isInteger(scale) ? 'nearest' : 'cubic' });
    const [path, analysis] = await Promise.all([
      toPng(enlarged).then((png) => context.store.writeOutput(png)),
      analyse(),
    ]);
    return { handle: image.summary.handle, path, width, height, box, analysis };
  },
  evidence({ analysis, ...result }) {
    const detail =
      analysis && ('model' in analysis ? modelEvidence(analysis.model, analysis.text) : textEvidence(analysis));
    return [`${madeLine(result)}, from ${formatBox(result.box)}`, detail].filter(Boolean).join('\n');
  },
});
