import { heightOf, widthOf } from '../image/rect.js';
import { leastBy } from '../statistics.js';
import type { Element } from './element.js';
import { centreOf } from './lettering.js';
import { isColoured } from './tints.js';
import { onSameRow } from './toggles.js';

/** The icon whose words suit each button. */
const LOOKS: Record<string, string> = { close: 'close', minimize: 'minus', maximize: 'fullscreen' };

const isSquarish = (mark: Element): boolean => Math.abs(widthOf(mark) / heightOf(mark) - 1) < 0.3;
const isDash = (mark: Element): boolean => widthOf(mark) > 2.5 * heightOf(mark);
const isDot = (mark: Element, ...colours: string[]): boolean =>
  isSquarish(mark) && colours.some((colour) => isColoured(mark.ink ?? 0, colour));

/** The names of three marks in a row, if they are the buttons of a macOS or a Windows window. */
function namesOf(row: Element[]): string[] {
  const [first, second, third] = row;
  const [left, middle, right] = row.map((mark) => centreOf(mark).x1);
  const step = middle - left;
  if (Math.abs(right - middle - step) > 0.2 * step || step > 7 * widthOf(second)) return [];
  if (isDot(first, 'red') && isDot(second, 'yellow', 'orange', 'grey') && isDot(third, 'green'))
    return ['close', 'minimize', 'maximize'];
  return isDash(first) && isSquarish(second) && third.text === 'close' ? ['minimize', 'maximize', 'close'] : [];
}

/** These buttons are known by standing together: alone, they are a dot, a dash or a checkbox. */
export function nameWindowButtons(icons: Element[]): void {
  const after = (mark: Element): Element | undefined =>
    leastBy(
      icons.filter((other) => other.x1 >= mark.x2 && onSameRow(other, mark)),
      ({ x1 }) => x1,
    );
  for (const first of icons.filter((mark) => isDot(mark, 'red') || isDash(mark))) {
    const second = after(first);
    const third = second && after(second);
    if (!second || !third) continue;
    const row = [first, second, third];
    for (const [at, name] of namesOf(row).entries())
      Object.assign(row[at], { text: name, label: `${name} window`, icons: [[LOOKS[name], 1]] });
  }
}
