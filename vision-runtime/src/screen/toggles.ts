import { heightOf, overlapY, type Rect, widthOf } from '../image/rect.js';
import { type Canvas, distance } from '../pixels/colour.js';
import { leastBy } from '../statistics.js';
import type { Element } from './element.js';
import { chromaOf, fillOf } from './tints.js';

const TOGGLE = /^(checkbox|radio|switch) (on|off)$/;

export const onSameRow = (a: Rect, b: Rect): boolean => overlapY(a, b) > 0.5 * Math.min(heightOf(a), heightOf(b));

export function textAfter(rect: Rect, texts: Element[], reach: number): Element | undefined {
  const after = texts.filter((text) => onSameRow(text, rect) && text.x1 >= rect.x2 - 3 && text.x1 - rect.x2 < reach);
  return leastBy(after, ({ x1 }) => x1);
}

function guess(icon: Element, canvas: Canvas, unit: number): Element | undefined {
  const [name = '', chance = 0] = icon.icons[0] ?? [];
  const [, role, state] = TOGGLE.exec(name) ?? [];
  const [height, aspect] = [heightOf(icon) / unit, widthOf(icon) / heightOf(icon)];
  if (chance < 0.4 || height < 0.9 || height > (role === 'switch' ? 3.4 : 2.9)) return undefined;
  if (role === 'switch' ? aspect < 1.35 : Math.abs(aspect - 1) > 0.17) return undefined;
  if (role !== 'checkbox' && role !== 'radio' && role !== 'switch') return undefined;
  return { ...icon, role, checked: state === 'on', icons: [], text: '', fill: fillOf(canvas, icon) };
}

/** Turns the icons that are checkboxes, radios and switches into those. */
export function findToggles(icons: Element[], texts: Element[], canvas: Canvas, unit: number): Element[] {
  const { colours, width } = canvas;
  const guesses = icons.map((icon) => guess(icon, canvas, unit));
  return icons.map((icon, at) => {
    const toggle = guesses[at];
    if (!toggle || toggle.checked || toggle.role === 'switch') return toggle ?? icon;
    const { ink = 0, paper = 0 } = toggle;
    const middle = colours[((toggle.y1 + toggle.y2) >> 1) * width + ((toggle.x1 + toggle.x2) >> 1)];
    const isDot = distance(middle, paper) > 60 && distance(middle, ink) < 20;
    // A plain ring in the colour of its text is a bullet, unless one like it is ticked.
    const inTextColour = distance(textAfter(toggle, texts, 3 * unit)?.ink ?? ~ink, ink) < 12;
    const hasTickedTwin = guesses.some(
      (other) =>
        other?.checked &&
        other.role === toggle.role &&
        Math.abs(heightOf(other) - heightOf(toggle)) <= 1 &&
        Math.abs(other.x1 - toggle.x1) <= 1,
    );
    return isDot || ((inTextColour || chromaOf(ink) > 70) && !hasTickedTwin) ? icon : toggle;
  });
}
