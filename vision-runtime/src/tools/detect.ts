import * as z from 'zod';
import { toBox } from '../image/rect.js';
import { boxOutput, openImage } from './image-input.js';
import { bothForms, matchLine, matchOutput, search, searchEvidence, searchInput, searchOutput } from './search.js';
import { defineTool } from './tool.js';

export const detect = defineTool({
  title: 'Detect',
  description: 'Get the boxes of things in an image, best first. Status "unknown" means that nothing could look.',
  input: searchInput,
  output: z.object({ ...searchOutput, objects: z.array(z.object({ ...matchOutput, box: boxOutput })) }),
  async run(input, context) {
    const image = await openImage(input, context);
    const { matches, ...found } = await search(image, 'detect', input.target, context);
    return {
      ...image.summary,
      ...found,
      objects: matches.map(({ rect, ...match }) => ({ ...match, box: toBox(rect) })),
    };
  },
  evidence: (result) =>
    searchEvidence(
      result,
      result.objects.map((object) => matchLine(object, bothForms(object.box, result))),
    ),
});
