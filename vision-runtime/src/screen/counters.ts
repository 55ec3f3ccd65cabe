import { areaOf, clipped, contains, grow, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distance } from '../pixels/colour.js';
import type { Panel } from './panels.js';
import { backgroundAround } from './region-measures.js';
import { chromaOf } from './tints.js';

/** An icon, and the counter that covers its corner if there is one. */
export interface Mark extends Rect {
  counter?: Rect;
}

/** The icon whose top right corner `panel` covers. Beside so bright a thing, it is often too pale to count as ink. */
export function underCounter(panel: Panel, canvas: Canvas, unit: number): Mark | undefined {
  const size = heightOf(panel);
  if (chromaOf(panel.fill) < 80 || size > 1.8 * unit || widthOf(panel) > 2.4 * size) return undefined;
  const counter = padded(panel, 1);
  const area = clipped({ x1: panel.x1 - 2 * size, y1: panel.y1, x2: panel.x2, y2: panel.y2 + 1.5 * size }, canvas);
  const paper = backgroundAround(canvas, area);
  const icon = { x1: area.x2, y1: area.y2, x2: area.x1, y2: area.y1 };
  for (let y = area.y1; y < area.y2; y++) {
    for (let x = area.x1; x < area.x2; x++) {
      const pixel = { x1: x, y1: y, x2: x + 1, y2: y + 1 };
      if (distance(canvas.colours[y * canvas.width + x], paper) > 20 && !contains(counter, pixel)) grow(icon, pixel);
    }
  }
  const isWhole = icon.x1 > area.x1 && icon.y2 < area.y2 && areaOf(icon) > 0.5 * size ** 2;
  const isCovered = icon.x1 < counter.x1 && icon.x2 > panel.x1 - 2 && icon.y1 < panel.y2 && icon.y2 > counter.y2;
  return isWhole && isCovered ? { ...icon, counter } : undefined;
}
