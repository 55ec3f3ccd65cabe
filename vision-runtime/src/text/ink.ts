import { areaOf, clipped, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distance, distanceFromBlend } from '../pixels/colour.js';
import { findSurfaces, type Surface } from './surfaces.js';

/** Each pixel's distance from the surface behind it: one map for light and dark text alike. */
export interface Ink {
  width: number;
  height: number;
  levels: Uint8Array;
}

/** Shorter runs beside a letter are tinted by it, and do not give a surface's colour. */
const TRUSTED_RUN = 8;
/** Larger pictures are taken in bands, which bounds memory. The margin lets a band see whole buttons. */
const BAND_PIXELS = 9e6;
const BAND_MARGIN = 150;

export function erase({ width, height, levels }: Ink, rect: Rect): void {
  const { x1, y1, x2, y2 } = clipped(rect, { width, height });
  for (let y = y1; y < y2; y++) levels.fill(0, y * width + x1, y * width + x2);
}

function measureSpan(
  colours: Int32Array,
  levels: Uint8Array,
  start: number,
  end: number,
  left: number,
  right: number,
): void {
  if (left === right) for (let at = start; at < end; at++) levels[at] = distance(colours[at], left);
  else for (let at = start; at < end; at++) levels[at] = distanceFromBlend(colours[at], left, right);
}

const holds = (surface: Surface, start: number, end: number): boolean =>
  surface.square && start < surface.x2 && end > surface.x1;

function measureBand(canvas: Canvas, levels: Uint8Array): void {
  const { width, height, colours } = canvas;
  const { runs, owner, surfaces } = findSurfaces(canvas);
  const shades = new Int32Array(surfaces.length + 1);
  let run = 0;
  for (let y = 0; y < height; y++) {
    const row = y * width;
    let x = 0;
    let left = 0;
    let leftShade = 0;
    for (; run < runs.count && runs.y[run] === y; run++) {
      const right = owner[run];
      if (right === 0) continue;
      const start = runs.x1[run];
      const end = runs.x2[run];
      const colour = colours[row + ((start + end) >> 1)];
      if (shades[right] === 0 || end - start >= TRUSTED_RUN || (right !== left && distance(colour, shades[right]) > 24))
        shades[right] = colour;
      const rightShade = shades[right];
      if (start > x) {
        measureSpan(colours, levels, row + x, row + start, left ? leftShade : rightShade, rightShade);
        // Letters that touch the side of a highlight may have the colour of what lies outside it.
        if (left && left !== right) {
          const inner = areaOf(surfaces[left - 1]) < areaOf(surfaces[right - 1]) ? left : right;
          const box = surfaces[inner - 1];
          if (holds(box, x, start))
            measureSpan(
              colours,
              levels,
              row + Math.max(x, box.x1),
              row + Math.min(start, box.x2),
              shades[inner],
              shades[inner],
            );
        }
      }
      x = end;
      left = right;
      leftShade = rightShade;
    }
    // A row without any surface is a rule across the picture, or part of a photograph.
    if (left) measureSpan(colours, levels, row + x, row + width, leftShade, leftShade);
  }
  const ink = { width, height, levels };
  for (const surface of surfaces) {
    // The soft top and bottom edges of a badge would read as dashes.
    if (widthOf(surface) > 60) continue;
    erase(ink, { ...padded(surface, 1), y2: surface.y1 });
    erase(ink, { ...padded(surface, 1), y1: surface.y2 });
  }
}

export function measureInk(canvas: Canvas): Ink {
  const { width, height, colours } = canvas;
  const levels = new Uint8Array(width * height);
  const rows = Math.max(4 * BAND_MARGIN, Math.ceil(BAND_PIXELS / width));
  if (height <= rows) measureBand(canvas, levels);
  for (let y = 0; height > rows && y < height; y += rows) {
    const [top, bottom] = [Math.max(0, y - BAND_MARGIN), Math.min(height, y + rows + BAND_MARGIN)];
    const band = new Uint8Array(width * (bottom - top));
    measureBand({ width, height: bottom - top, colours: colours.subarray(top * width, bottom * width) }, band);
    levels.set(band.subarray((y - top) * width, (y - top + rows) * width), y * width);
  }
  return { width, height, levels };
}
