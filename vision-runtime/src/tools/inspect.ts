import * as z from 'zod';
import { textEvidence } from '../evidence/text.js';
import { imageInput, imageLine, imageOutput, openImage } from './image-input.js';
import { readScreen, textOutput, textResult } from './screen-text.js';
import { defineTool } from './tool.js';

export const inspect = defineTool({
  title: 'Inspect',
  description: 'Start here: get the size of a screenshot and its text in reading order, with the box of each pane.',
  input: z.strictObject(imageInput),
  output: z.object({ ...imageOutput, ...textOutput.shape }),
  async run(input, context) {
    const image = await openImage(input, context);
    return { ...image.summary, ...textResult(await readScreen(image, undefined, context)) };
  },
  evidence: (result) => `${imageLine(result)}\n${result.lines.length > 0 ? textEvidence(result) : 'No text found.'}`,
});
