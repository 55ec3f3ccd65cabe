import * as z from 'zod';
import { formatBox } from '../evidence/text.js';
import { toPng } from '../pixels/png.js';
import { boxOutput, imageInput, madeLine, madeOutput, openImage, partOf, regionInput } from './image-input.js';
import { defineTool } from './tool.js';

export const crop = defineTool({
  title: 'Crop',
  description: 'Save part of an image as a PNG.',
  input: z.strictObject({ ...imageInput, bbox: regionInput }),
  output: z.object({ ...madeOutput, box: boxOutput }),
  async run(input, context) {
    const image = await openImage(input, context);
    const { picture, box } = partOf(image, input.bbox);
    const path = await context.store.writeOutput(await toPng(picture.pipeline()));
    return { handle: image.summary.handle, path, width: picture.width, height: picture.height, box };
  },
  evidence: (result) => `${madeLine(result)}, from ${formatBox(result.box)}`,
});
