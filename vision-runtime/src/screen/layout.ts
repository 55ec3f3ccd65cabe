import type { Picture } from '../image/decode.js';
import { areaOf, contains, overlapY, padded } from '../image/rect.js';
import { hexOf } from '../pixels/colour.js';
import { leastBy, splitWhere } from '../statistics.js';
import type { TextContext } from '../text/paddle.js';
import type { Screen } from '../text/read.js';
import { surveyOf } from '../text/reader.js';
import { findControls } from './controls.js';
import { type Element, element, isRegion, type Layout } from './element.js';
import { findMarks, nameIcons } from './icons.js';
import { centreOf, findLettering, usualAscent } from './lettering.js';
import { findPanels } from './panels.js';
import { findRegions, rowsOf } from './regions.js';
import { usualColour } from './tints.js';
import { findToggles } from './toggles.js';
import { nameWindowButtons } from './window-buttons.js';

/** Top to bottom; regions that stand side by side go left to right. */
function inReadingOrder(siblings: Element[]): Element[] {
  const shelves = splitWhere(
    siblings.toSorted((a, b) => a.y1 - b.y1),
    (each, shelf) => !shelf.some((other) => isRegion(other) && overlapY(each, other) > 0),
  );
  const loose = splitWhere(shelves, (shelf, group) => [shelf, group[0]].some(([first]) => isRegion(first))).map(
    (group) => group.flat(),
  );
  return loose.flatMap((shelf) => {
    const regions = shelf.filter(isRegion).sort((a, b) => a.x1 - b.x1 || a.y1 - b.y1);
    const [first] = regions;
    const rest = rowsOf(shelf.filter((each) => !isRegion(each))).flat();
    if (first?.role !== 'sidebar') return [...regions, ...rest];
    return [first, ...inReadingOrder(shelf.filter((each) => each !== first))];
  });
}

/** Numbers the elements depth first, each inside the smallest region that holds it. */
function numbered(all: Element[]): Element[] {
  const regions = all.filter(isRegion);
  const parentOf = (each: Element): Element | undefined =>
    leastBy(
      regions.filter((region) =>
        isRegion(each)
          ? areaOf(region) > areaOf(each) && region.role !== 'code' && contains(padded(region, 3), each)
          : contains(region, centreOf(each)),
      ),
      areaOf,
    );
  const children = new Map<Element | undefined, Element[]>();
  for (const each of all) {
    const parent = parentOf(each);
    if (!children.get(parent)?.push(each)) children.set(parent, [each]);
  }
  const ordered: Element[] = [];
  const visit = (parent?: Element): void => {
    for (const child of inReadingOrder(children.get(parent) ?? [])) {
      child.id = ordered.push(child);
      child.parent = parent?.id;
      visit(child);
    }
  };
  visit();
  return ordered;
}

/** What is on a screen: its regions, controls, icons and text. */
export async function findLayout(picture: Picture, { reading, photo }: Screen, context: TextContext): Promise<Layout> {
  const survey = await surveyOf(picture);
  const { canvas } = survey;
  const { width, height } = canvas;
  const unit = usualAscent(reading);
  const panels = photo ? [] : findPanels(canvas, unit);
  const texts = findLettering(reading, canvas, panels, unit);
  const marks = photo
    ? { icons: [], images: [{ x1: 0, y1: 0, x2: width, y2: height }] }
    : findMarks(survey, panels, texts, unit);
  const named = await nameIcons(marks.icons, canvas, context);
  nameWindowButtons(named);
  const icons = findToggles(named, texts, canvas, unit);
  const { elements, used } = findControls(panels, [...texts, ...icons], unit);
  const page = [...elements, ...marks.images.map((rect) => element('image', rect))];
  const regions = findRegions(
    panels.filter((panel) => !used.has(panel)),
    page,
    reading,
    canvas,
    unit,
  );
  // Without any text it is a drawing, whose shapes have no names here.
  const partlySeen =
    texts.length === 0 || marks.images.length > 0 || reading.some(({ lines }) => lines.some(({ unread }) => unread));
  return {
    width,
    height,
    unit,
    background: hexOf(usualColour(canvas)),
    elements: numbered([...page, ...regions]),
    partlySeen,
  };
}
