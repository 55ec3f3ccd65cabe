import { areaOf, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distance } from '../pixels/colour.js';
import { evenRegionsOf, type Outline } from '../pixels/flat-regions.js';
import type { Runs } from '../pixels/runs.js';
import { sum } from '../statistics.js';

/** No letter is this large, so a flat region that is must lie behind the text. */
export const LARGEST_LETTER = 260;

/** A flat area that text can stand on: a page, a pane, a button, a highlight. */
export interface Surface extends Rect {
  /** It fills its box to the corners, so everything inside the box stands on it. */
  square: boolean;
}

export interface Surfaces {
  runs: Runs;
  /** For each run, its index in `surfaces` plus one; zero for a run that is part of a letter or an icon. */
  owner: Int32Array;
  surfaces: Surface[];
}

/** True if a side goes in and comes out again, as the side of an `a`, `e` or `s` does. */
function isNotched(side: number[], outward: 1 | -1): boolean {
  const reach = side.map((x) => x * outward);
  return reach.some((x, row) => Math.min(Math.max(...reach.slice(0, row)), Math.max(...reach.slice(row))) - x > 1);
}

/** The middle of a bold `o` is a clear patch of what lies around it; a badge has the thin strokes of a digit there. */
function seesThrough({ x1, y1, holes }: Outline, { width, colours }: Canvas): boolean {
  const outside = colours[Math.max(0, y1 - 1) * width + Math.max(0, x1 - 1)];
  const middle = ((holes.y1 + holes.y2) >> 1) * width + ((holes.x1 + holes.x2) >> 1);
  return (
    widthOf(holes) > 0.4 * heightOf(holes) &&
    [-width, -1, 0, 1, width].every((step) => distance(colours[middle + step], outside) < 12)
  );
}

/** Tells a surface from the flat inside of a bold letter, by its size or by its closed, boxy outline. */
function asSurface(outline: Outline, canvas: Canvas): Surface | undefined {
  const { lefts, rights, filled, holes } = outline;
  const [width, height] = [widthOf(outline), heightOf(outline)];
  if (width < 6) return undefined;
  const spans = lefts.map((left, row) => rights[row] - left);
  const [area, enclosed, longest] = [sum(filled), sum(spans), Math.max(width, height)];
  const large = longest > LARGEST_LETTER && area > 2.5 * longest;
  const spansPicture = (width === canvas.width || height === canvas.height) && area > 0.2 * areaOf(outline);
  if (large || spansPicture) return { ...padded(outline, 0), square: false };

  const ends = [0, height - 1];
  const closedBy = (share: number): boolean => ends.every((row) => filled[row] >= share * spans[row]);
  if (!closedBy(0.7) || enclosed < 0.72 * areaOf(outline)) return undefined;
  const square = ends.every((row) => spans[row] >= width - 1);
  const surface = { ...padded(outline, 0), square };
  const hollow = enclosed - area;
  if (hollow <= 4) return width > 2 * height && width > 40 ? surface : undefined;
  if (width > 1.5 * height) return area > 0.35 * enclosed ? surface : undefined;
  if (area < 0.55 * enclosed || heightOf(holes) < 0.2 * height) return undefined;
  if (square && closedBy(1)) return surface;
  const holdsLetter = heightOf(holes) > 0.35 * height && !seesThrough(outline, canvas);
  const isBadge =
    width >= 0.95 * height &&
    area > 0.62 * enclosed &&
    closedBy(1) &&
    holdsLetter &&
    !isNotched(lefts, -1) &&
    !isNotched(rights, 1);
  return isBadge || (square && height < 40) ? surface : undefined;
}

export function findSurfaces(canvas: Canvas): Surfaces {
  const { runs, outlines } = evenRegionsOf(canvas);
  const owner = new Int32Array(runs.count);
  const surfaces: Surface[] = [];
  for (const [root, outline] of outlines) {
    const surface = asSurface(outline, canvas);
    if (surface) owner[root] = surfaces.push(surface);
  }
  for (let run = 0; run < runs.count; run++) owner[run] = owner[runs.root(run)];
  return { runs, owner, surfaces };
}
