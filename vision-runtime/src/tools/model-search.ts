import {
  areaOf,
  clipped,
  heightOf,
  overlapX,
  overlapY,
  padded,
  type Rect,
  shifted,
  toBox,
  widthOf,
} from '../image/rect.js';
import type { Attempt } from '../model/pending.js';
import { isRegion, type Layout } from '../screen/element.js';
import type { OpenImage } from './image-input.js';
import type { ToolContext } from './tool.js';

/** Moondream sees a screenshot about this wide, so a thing narrower than `SMALL` of that gets a closer look. */
const [SEEN_WIDTH, SMALL] = [1176, 0.04];
const CLOSE_UP = 378;

export interface Sighting {
  rect: Rect;
  confidence: number | null;
}

async function locate(
  { picture, source }: OpenImage,
  area: Rect,
  task: 'detect' | 'point',
  target: string,
  context: ToolContext,
): Promise<Attempt<Sighting[]>> {
  const part = picture.cropped(area);
  const { value, missing } = await context.models.locate(
    {
      picture: part,
      key: areaOf(area) === picture.width * picture.height ? source.hash : `${source.hash} ${toBox(area)}`,
    },
    task,
    target,
    context,
  );
  if (missing) return { missing };
  const { width, height } = part;
  const sightings = value.map(({ box: [x1, y1, x2, y2], confidence }) => {
    const [left, top] = [Math.min(width - 1, Math.round(x1 * width)), Math.min(height - 1, Math.round(y1 * height))];
    const rect = clipped(
      { x1: left, y1: top, x2: Math.max(1, left + 1, x2 * width), y2: Math.max(1, top + 1, y2 * height) },
      part,
    );
    return { rect: shifted(rect, area.x1, area.y1), confidence: confidence && Math.round(100 * confidence) / 100 };
  });
  return { value: sightings.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0)) };
}

/** The model also boxes things that are not there. On a screen, a real thing stands on something that was measured. */
const standsOnSomething = ({ rect }: Sighting, { elements, unit }: Layout): boolean =>
  elements.every(({ words }) => words.length === 0) ||
  elements.some((each) => !isRegion(each) && overlapX(each, rect) > -unit && overlapY(each, rect) > -unit);

export async function searchWithModel(
  image: OpenImage,
  layout: Layout,
  task: 'detect' | 'point',
  target: string,
  context: ToolContext,
): Promise<Attempt<Sighting[]>> {
  const { width, height } = image.picture;
  const first = await locate(image, { x1: 0, y1: 0, x2: width, y2: height }, task, target, context);
  if (first.missing) return first;
  const [best, ...others] = first.value.filter((sighting) => standsOnSomething(sighting, layout));
  if (!best) return { value: [] };
  const isSmall =
    width > SEEN_WIDTH && task === 'detect' && Math.max(widthOf(best.rect), heightOf(best.rect)) < SMALL * width;
  const closer = isSmall
    ? await locate(
        image,
        clipped(padded(best.rect, (CLOSE_UP * width) / SEEN_WIDTH / 2), image.picture),
        task,
        target,
        context,
      )
    : undefined;
  return { value: [closer?.value?.[0] ?? best, ...others] };
}
