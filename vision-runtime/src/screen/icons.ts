import spec from '../../models/icons.json' with { type: 'json' };
import { areaOf, boundsOf, clipped, contains, heightOf, padded, type Rect, shifted, widthOf } from '../image/rect.js';
import { type Canvas, cropOf, distance } from '../pixels/colour.js';
import { paste, peakOf, resample } from '../pixels/resample.js';
import type { Blob } from '../text/blobs.js';
import { erase } from '../text/ink.js';
import type { TextContext } from '../text/paddle.js';
import { READER } from '../text/reader.js';
import { indexOf } from '../text/spatial.js';
import { type Mark, underCounter } from './counters.js';
import { type Element, element } from './element.js';
import { centreOf } from './lettering.js';
import type { Panel } from './panels.js';
import { backgroundAround } from './region-measures.js';
import { inkAndPaper } from './tints.js';

const CLASSES = ['unknown', ...spec.controls, ...Object.keys(spec.icons)];
const FITTED = spec.size - 4;
const MOST_ICONS = 600;
export const NAMED_FROM = 0.45;

/** The words that people use for each icon, its name first. */
export const ICON_WORDS: Record<string, string[]> = Object.fromEntries(
  Object.entries(spec.icons).map(([name, others]) => [name, [name, ...others]]),
);

const longestSide = (rect: Rect): number => Math.max(widthOf(rect), heightOf(rect));

/** Joins the parts of each icon. Dots stand further apart than strokes do. */
function cluster(parts: Rect[], unit: number): Rect[][] {
  const near = indexOf(parts);
  const taken = new Set<Rect>();
  return parts.flatMap((first) => {
    if (taken.has(first)) return [];
    const whole = [first];
    taken.add(first);
    for (const queue = [first]; queue.length > 0; ) {
      const [part] = queue.splice(-1);
      const isSlight = Math.min(widthOf(part), heightOf(part)) < 0.45 * unit;
      for (const other of near(padded(part, (isSlight ? 0.45 : 0.22) * unit))) {
        if (taken.has(other)) continue;
        taken.add(other);
        whole.push(other);
        queue.push(other);
      }
    }
    return [whole];
  });
}

/** The marks that are not text: small ones may be icons, and large dense ones are pictures. */
export function findMarks(
  { blobs, canvas }: { blobs: Blob[]; canvas: Canvas },
  panels: Panel[],
  texts: Element[],
  unit: number,
): { icons: Mark[]; images: Rect[] } {
  const textsNear = indexOf(texts);
  const isLetter = (rect: Rect): boolean =>
    textsNear(centreOf(rect)).some((text) => heightOf(rect) < 1.6 * heightOf(text));
  const images = blobs.filter(
    (blob) =>
      Math.min(widthOf(blob), heightOf(blob)) > 4.5 * unit &&
      blob.pixels > 0.3 * areaOf(blob) &&
      textsNear(blob).length === 0,
  );
  const isSmall = (rect: Rect): boolean => heightOf(rect) < 4.5 * unit && widthOf(rect) < 5.5 * unit;
  // A small panel is the body of a solid icon or a checkbox; a larger one is a button around an icon.
  const bodies = panels.filter(
    (panel) =>
      heightOf(panel) < 2.25 * unit &&
      widthOf(panel) < 2.4 * heightOf(panel) &&
      !texts.some((text) => contains(panel, centreOf(text))),
  );
  const isFrame = (blob: Rect): boolean =>
    panels.some((panel) => heightOf(panel) >= 2.25 * unit && contains(padded(blob, 2), panel));
  const isRule = (blob: Rect): boolean =>
    longestSide(blob) > 2.2 * unit && Math.min(widthOf(blob), heightOf(blob)) < 0.3 * unit;
  const panelsNear = indexOf(panels.filter((panel) => heightOf(panel) > 1.5 * unit && !bodies.includes(panel)));
  const isEdge = (blob: Rect): boolean =>
    Math.min(widthOf(blob), heightOf(blob)) < 0.8 * unit &&
    panelsNear(blob).some((panel) => !contains(padded(panel, -0.2 * unit), blob));
  const strokes = blobs.filter(
    (blob) =>
      isSmall(blob) &&
      !isLetter(blob) &&
      !isRule(blob) &&
      !isEdge(blob) &&
      !(heightOf(blob) > 2 * unit && isFrame(blob)),
  );
  const counted = panels.flatMap((panel) => underCounter(panel, canvas, unit) ?? []).filter((mark) => !isLetter(mark));
  const taken = [...images, ...counted.map((mark) => padded(boundsOf([mark, mark.counter ?? mark]), 1))];
  const parts = [...strokes, ...bodies.filter((body) => !isLetter(body))].filter(
    (part) => !taken.some((area) => contains(area, part)),
  );
  const icons = cluster(parts, unit)
    .map(boundsOf)
    .filter((rect) => longestSide(rect) >= 0.55 * unit && isSmall(rect));
  return { icons: [...counted, ...icons].slice(0, MOST_ICONS), images };
}

/** An icon's ink, fitted into the middle of a square. */
function inkSquare(canvas: Canvas, rect: Mark, square: Uint8Array): void {
  const paper = backgroundAround(canvas, padded(rect, 1));
  const { width, height, colours } = cropOf(canvas, rect);
  const ink = { width, height, levels: new Uint8Array(colours.length) };
  for (let at = 0; at < colours.length; at++) ink.levels[at] = distance(colours[at], paper);
  if (rect.counter) erase(ink, shifted(rect.counter, -rect.x1, -rect.y1));
  const [across, down] = [width, height].map((side) => {
    const length = Math.max(1, Math.round((side * FITTED) / Math.max(width, height)));
    return { start: 0, scale: length / side, length };
  });
  const fitted = resample(ink.levels, width, { x1: 0, y1: 0, x2: width, y2: height }, across, down);
  const corner = ((spec.size - down.length) >> 1) * spec.size + ((spec.size - across.length) >> 1);
  const gain = 255 / peakOf(fitted, 0, across.length * down.length);
  paste(fitted, across.length, down.length, gain, square.subarray(corner), spec.size);
}

/** An icon element for each mark. Checkboxes, radios and switches are among the names that it may get. */
export async function nameIcons(marks: Mark[], canvas: Canvas, context: TextContext): Promise<Element[]> {
  if (marks.length === 0) return [];
  const rects = marks.map((mark) => ({ ...mark, ...clipped(mark, canvas) }));
  const bytes = new Uint8Array(rects.length * spec.size ** 2);
  for (const [at, rect] of rects.entries()) inkSquare(canvas, rect, bytes.subarray(at * spec.size ** 2));
  const guesses = await context.store.withScratchFile(bytes, (file) =>
    context.workers.light.request('name_icons', { ...READER, network: 'icon_namer', file, size: spec.size }, context),
  );
  return rects.map((rect, at) => {
    const icons = guesses[at].flatMap(([index, chance]): [string, number][] =>
      index > 0 && chance > 0.08 ? [[CLASSES[index], Math.round(100 * chance) / 100]] : [],
    );
    const { ink, paper } = inkAndPaper(canvas, rect, padded(rect, Math.round(0.3 * longestSide(rect))));
    return element('icon', rect, {
      icons,
      text: icons[0]?.[1] >= NAMED_FROM && icons[0][0] in ICON_WORDS ? icons[0][0] : '',
      ink,
      paper,
    });
  });
}
