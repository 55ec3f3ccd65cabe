import { areaOf, contains, heightOf, overlapX, overlapY, padded, type Rect, widthOf } from '../image/rect.js';
import { leastBy } from '../statistics.js';
import { type Element, isRegion, type Layout } from './element.js';
import { centreOf } from './lettering.js';
import type { Relation } from './vocabulary.js';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

export const regionAround = (rect: Rect, { elements }: Layout): Element | undefined =>
  leastBy(
    elements.filter((each) => isRegion(each) && each !== rect && contains(padded(each, 2), rect)),
    areaOf,
  );

/** From 1, for just there, down towards 0; undefined when `item` does not stand so to `anchor` at all. */
export function closeness(item: Rect, relation: Relation, anchor: Rect, { unit }: Layout): number | undefined {
  const [gapX, gapY] = [-overlapX(item, anchor), -overlapY(item, anchor)];
  const [from, to] = [centreOf(anchor), centreOf(item)];
  const near = (gap: number, off: number): number => 1 / (1 + (Math.max(0, gap) + 3 * Math.max(0, off)) / (5 * unit));
  if (relation === 'inside') return contains(anchor, to) && areaOf(item) < areaOf(anchor) ? 1 : undefined;
  if (contains(item, from) || contains(anchor, to)) return undefined;
  if (relation === 'row') return gapY < 0.6 * unit ? near(0, Math.abs(from.y1 - to.y1) / 2) : undefined;
  if (relation === 'beside') return Math.max(gapX, 4 * gapY) < 25 * unit ? near(gapX, gapY) : undefined;
  if (relation === 'below' || relation === 'above')
    return gapY > -0.4 * unit && to.y1 > from.y1 === (relation === 'below') && gapX < 3 * unit
      ? near(gapY, gapX)
      : undefined;
  return gapX > -0.4 * unit && to.x1 > from.x1 === (relation === 'right') && gapY < 0.5 * unit
    ? near(gapX, gapY)
    : undefined;
}

/** From 0 to 1: how well words such as "top right" or "second" single `item` out among its rivals. */
export function standing(item: Rect, positions: string[], rivals: Rect[]): number {
  const share = (axis: 'x1' | 'y1'): number => {
    const places = rivals.map((rival) => centreOf(rival)[axis]);
    const [least, most] = [Math.min(...places), Math.max(...places)];
    return most - least < 4 ? 0.5 : (centreOf(item)[axis] - least) / (most - least);
  };
  const order = rivals.toSorted((a, b) =>
    overlapY(a, b) > 0.5 * Math.min(heightOf(a), heightOf(b)) ? a.x1 - b.x1 : a.y1 - b.y1,
  );
  const scores = positions.map((word) => {
    if (word === 'last' || ORDINALS.includes(word))
      return Number(order.at(word === 'last' ? -1 : ORDINALS.indexOf(word)) === item);
    if (/top|upper|bottom|lower|footer/.test(word)) return /top|upper/.test(word) ? 1 - share('y1') : share('y1');
    if (/left|right/.test(word)) return word.startsWith('left') ? 1 - share('x1') : share('x1');
    return Number(order[(order.length - 1) >> 1] === item && widthOf(item) > 0);
  });
  return scores.reduce((product, score) => product * score, 1);
}

/** The short texts above an element. One may be the head of its column, by which a table's cell is also known. */
export function columnHead(item: Element, { elements }: Layout): string[] {
  const above = elements.filter(
    (each) => each.y2 <= item.y1 && overlapX(each, item) > 0 && each.words.length > 0 && each.words.length < 4,
  );
  return above.map(({ text }) => text);
}
