import * as z from 'zod';
import { outlineEntries } from '../evidence/outline.js';
import { textEvidence } from '../evidence/text.js';
import { imageInput, imageLine, imageOutput, openImage } from './image-input.js';
import { judge, judgment, reportEvidence, reportOutput } from './judgment.js';
import { askModel, modelEvidence, modelOutput, settingsInput, subjectOf } from './model-use.js';
import { CAP_HEIGHT, elementOutput, elementResult, understand } from './screen-layout.js';
import { textOutput, textResult } from './screen-text.js';
import { defineTool, jsonInput } from './tool.js';

// Ten full schemas would cost every request more than the other twelve tools together.
const JUDGMENTS =
  '{type, parameters}. presence|absence{subject}, alignment{subject,axis:horizontal|vertical|both,expectation,tolerance:strict|loose}, ordering{direction:ltr|ttb,expected[]}, readability{subject}, state{subject,expectedState}, layout{expectations}, equality{threshold:exact|perceptual}, diff{}, describe{focus}';

export const inspect = defineTool({
  title: 'Inspect',
  description:
    "Start here: an outline of a screenshot's regions, controls and exact text, with boxes. A judgment gives a measured pass or fail.",
  input: z.strictObject({
    ...imageInput,
    question: z.string().trim().optional().describe('Asks a vision model; may start a large download'),
    settings: settingsInput.optional(),
    judgment: jsonInput(z.looseObject({}).pipe(judgment)).optional().describe(JUDGMENTS),
    otherPath: z.string().optional().describe('For equality and diff'),
  }),
  output: z.object({
    ...imageOutput,
    ...textOutput.shape,
    photo: z.boolean(),
    background: z.string(),
    fontSize: z.int(),
    elements: z.array(elementOutput),
    caption: z.string().optional(),
    answer: z.string().optional(),
    model: modelOutput.optional(),
    report: reportOutput.optional(),
  }),
  async run({ question = '', settings, judgment: asked, otherPath, ...input }, context) {
    const image = await openImage(input, context);
    const { screen, layout } = await understand(image, context);
    const other =
      asked && otherPath ? [{ label: 'otherPath', image: await openImage({ path: otherPath }, context) }] : [];
    const measured = {
      ...image.summary,
      ...textResult(screen),
      photo: screen.photo,
      background: layout.background,
      fontSize: Math.round(layout.unit / CAP_HEIGHT),
      elements: layout.elements.map(elementResult),
      report: asked && (await judge(asked.type, asked, [{ label: 'path', image }, ...other], context)),
    };
    const { models } = context;
    // On a CPU a caption takes a minute, which only a photograph is worth.
    const wantsCaption = !asked && (screen.photo || (await models.runsOnGpu())) && models.installed;
    if (!question && !wantsCaption) return measured;
    const { words, model } = await askModel(subjectOf(image), question, settings, context);
    return { ...measured, [question ? 'answer' : 'caption']: words, model };
  },
  evidence(result) {
    const hint = result.photo ? 'This looks like a photograph. Add a question to have a model look at it.' : '';
    const said = result.model ? modelEvidence(result.model, result.answer ?? result.caption) : hint;
    const heading = `${imageLine(result)}, background ${result.background}${result.text && `, text about ${result.fontSize}px`}`;
    const body = result.report
      ? reportEvidence(result.report)
      : textEvidence(result, said.length, outlineEntries(result.elements, result));
    return [heading, body, said && `---\n${said}`].filter(Boolean).join('\n');
  },
});
