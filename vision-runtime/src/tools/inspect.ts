import * as z from 'zod';
import { textEvidence } from '../evidence/text.js';
import { imageInput, imageLine, imageOutput, openImage } from './image-input.js';
import { askModel, modelEvidence, modelOutput, settingsInput, subjectOf } from './model-use.js';
import { readScreen, textOutput, textResult } from './screen-text.js';
import { defineTool } from './tool.js';

export const inspect = defineTool({
  title: 'Inspect',
  description:
    "Start here: get an image's text in reading order, pane by pane. A question adds a vision model's answer.",
  input: z.strictObject({
    ...imageInput,
    question: z.string().trim().optional().describe('Only for what the text cannot tell; may start a large download'),
    settings: settingsInput.optional(),
  }),
  output: z.object({
    ...imageOutput,
    ...textOutput.shape,
    photo: z.boolean(),
    caption: z.string().optional(),
    answer: z.string().optional(),
    model: modelOutput.optional(),
  }),
  async run({ question = '', settings, ...input }, context) {
    const image = await openImage(input, context);
    const screen = await readScreen(image, undefined, context);
    const measured = { ...image.summary, ...textResult(screen), photo: screen.photo };
    const { models } = context;
    // On a CPU a caption takes a minute, which only a photograph is worth.
    if (!question && !((screen.photo || (await models.runsOnGpu())) && models.installed)) return measured;
    const { words, model } = await askModel(subjectOf(image), question, settings, context);
    return { ...measured, [question ? 'answer' : 'caption']: words, model };
  },
  evidence(result) {
    const hint = result.photo ? 'This looks like a photograph. Add a question to have a model look at it.' : '';
    const said = result.model ? modelEvidence(result.model, result.answer ?? result.caption) : hint;
    return [imageLine(result), textEvidence(result, said.length), said && `---\n${said}`].filter(Boolean).join('\n');
  },
});
