import * as z from 'zod';
import { openImage } from './image-input.js';
import { bothForms, matchLine, matchOutput, search, searchEvidence, searchInput, searchOutput } from './search.js';
import { defineTool } from './tool.js';

export const point = defineTool({
  title: 'Point',
  description: 'Get the pixel to click for a thing in an image, best first.',
  input: searchInput,
  output: z.object({ ...searchOutput, points: z.array(z.object({ ...matchOutput, x: z.int(), y: z.int() })) }),
  async run(input, context) {
    const image = await openImage(input, context);
    const { matches, ...found } = await search(image, 'point', input.target, context);
    const points = matches.map(({ rect, ...match }) => ({
      ...match,
      x: (rect.x1 + rect.x2) >> 1,
      y: (rect.y1 + rect.y2) >> 1,
    }));
    return { ...image.summary, ...found, points };
  },
  evidence: (result) =>
    searchEvidence(
      result,
      result.points.map((each) => matchLine(each, bothForms([each.x, each.y], result))),
    ),
});
