import * as z from 'zod';
import { VisionError } from '../errors.js';
import { padded } from '../image/rect.js';
import { parseRegion } from '../image/region.js';
import { parseColour, Sketch } from '../pixels/sketch.js';
import { isRegion } from '../screen/element.js';
import { imageInput, madeLine, madeOutput, openImage } from './image-input.js';
import { understand } from './screen-layout.js';
import { defineTool, jsonInput } from './tool.js';

const MOST_MARKS = 1000;
const label = z.coerce.string().optional();
const printedBox = z.array(z.number()).length(4);
const printed = z.union([printedBox.transform((box) => ({ box })), z.looseObject({ box: printedBox })]);

/** Also takes a box as the other tools print it. */
function withCorners(mark: unknown): unknown {
  const { data } = printed.safeParse(mark);
  return data ? { ...data, x1: data.box[0], y1: data.box[1], x2: data.box[2], y2: data.box[3] } : mark;
}

const boxInput = z.preprocess(
  withCorners,
  z.object({ x1: z.number(), y1: z.number(), x2: z.number(), y2: z.number(), label }),
);
const pointInput = z.object({ x: z.number(), y: z.number(), label });

function toPixel(
  { x, y }: z.output<typeof pointInput>,
  { width, height }: { width: number; height: number },
): [number, number] {
  const [across, down] = x <= 1 && y <= 1 ? [x * (width - 1), y * (height - 1)] : [x, y];
  if (across >= 0 && down >= 0 && across <= width && down <= height) return [Math.round(across), Math.round(down)];
  throw new VisionError(
    'INVALID_INPUT',
    `The point ${x},${y} is outside the image, which is ${width}x${height}. Give a point inside it.`,
  );
}

export const annotate = defineTool({
  title: 'Annotate',
  description:
    'Draw boxes and points, in pixels or 0-1, on a copy of an image. With neither, numbers the elements as inspect does.',
  input: z.strictObject({
    ...imageInput,
    boxes: jsonInput(z.array(boxInput).max(MOST_MARKS)).optional(),
    points: jsonInput(z.array(pointInput).max(MOST_MARKS)).optional(),
    color: z.string().default('#e11d48'),
    label: z.string().optional().describe('For marks without their own'),
  }),
  output: z.object(madeOutput),
  async run({ boxes = [], points = [], ...input }, context) {
    const image = await openImage(input, context);
    const { picture } = image;
    const elements = boxes.length + points.length === 0 ? (await understand(image, context)).layout.elements : [];
    const marks = [
      ...elements
        .filter((each) => each.text || each.role !== 'icon')
        .map((each) => ({ rect: isRegion(each) ? padded(each, -3) : each, text: String(each.id) })),
      ...boxes.map(({ x1, y1, x2, y2, label: text }) => ({ rect: parseRegion([x1, y1, x2, y2], picture), text })),
    ];
    const [colour, pixels] = await Promise.all([parseColour(input.color), picture.pixels()]);
    const sketch = new Sketch(pixels);
    for (const { rect } of marks) sketch.outline(rect, colour);
    const dots = points.map((point) => ({ rect: sketch.dot(...toPixel(point, picture), colour), text: point.label }));
    for (const { rect, text } of [...marks, ...dots]) await sketch.label(text ?? input.label ?? '', rect, colour);
    return { ...image.summary, path: await context.store.writeOutput(await sketch.png()) };
  },
  evidence: madeLine,
});
