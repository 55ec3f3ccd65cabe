import * as z from 'zod';
import { VisionError } from '../errors.js';
import { percent } from '../evidence/text.js';
import { measureColours } from '../pixels/palette.js';
import { imageInput, imageLine, imageOutput, openImage, partOf, regionInput } from './image-input.js';
import { defineTool } from './tool.js';

export const colors = defineTool({
  title: 'Colors',
  description: 'Measure the exact main colours of an image or a region.',
  input: z.strictObject({ ...imageInput, region: regionInput.optional() }),
  output: z.object({
    ...imageOutput,
    palette: z.array(z.object({ hex: z.string(), share: z.number() })),
    luminance: z.object({ dark: z.number(), mid: z.number(), bright: z.number() }),
    average: z.tuple([z.int(), z.int(), z.int()]),
  }),
  async run(input, context) {
    const image = await openImage(input, context);
    const measured = measureColours(await partOf(image, input.region).picture.pixels());
    if (!measured)
      throw new VisionError(
        'EMPTY_RESULT',
        'Every pixel there is transparent, so it has no colour. Give another region.',
      );
    return { ...image.summary, ...measured };
  },
  evidence: ({ palette, luminance, average, ...image }) =>
    [
      imageLine(image),
      `Palette: ${palette.map(({ hex, share }) => `${hex} ${percent(share)}`).join(', ')}`,
      `Luminance: ${Object.entries(luminance)
        .map(([name, share]) => `${name} ${percent(share)}`)
        .join(', ')}`,
      `Average: rgb(${average.join(', ')})`,
    ].join('\n'),
});
