import { boundsOf, contains, heightOf, overlapX, overlapY, padded, widthOf } from '../image/rect.js';
import { distance } from '../pixels/colour.js';
import { leastBy } from '../statistics.js';
import { type Element, element, isControl, type Role } from './element.js';
import { centreOf } from './lettering.js';
import type { Panel } from './panels.js';
import { chromaOf, contrastOf } from './tints.js';
import { onSameRow, textAfter } from './toggles.js';

const OPENS_A_LIST = ['chevron down', 'sort'];
/** Any other icon that is joined to a field only says what the field is for. */
const FIELD_ACTIONS = /search|close|eye|send|copy|calendar|chevron|arrow|plus|minus|filter|refresh/;

/** A panel with what stands directly on it, and what is around it. */
interface Body {
  panel: Panel;
  texts: Element[];
  icons: Element[];
  others: Panel[];
  page: Element[];
  unit: number;
}

const sameSpan = (a: Panel, b: Panel): boolean => Math.abs(a.x1 - b.x1) <= 3 && Math.abs(a.x2 - b.x2) <= 3;

/** A table's cell, a list's item and a card's header all share a whole edge with another panel. */
export const areStacked = (a: Panel, b: Panel, unit: number): boolean =>
  a !== b && sameSpan(a, b) && Math.abs(overlapY(a, b)) <= Math.max(3, 0.25 * unit);

/** The highlighted entry of a menu, whose other entries stand in line with it on no panel. */
function isMenuEntry({ panel, texts, icons, page, others, unit }: Body): boolean {
  const inLine = page.filter(
    (other) =>
      other.words.length > 0 &&
      Math.abs(other.x1 - texts[0].x1) <= 2 &&
      !contains(panel, centreOf(other)) &&
      -overlapY(other, panel) < 3 * heightOf(panel),
  );
  return (
    (!panel.bordered || icons[0]?.x2 < texts[0].x1) &&
    inLine.filter((other) => !others.some((each) => heightOf(each) < 6 * unit && contains(each, centreOf(other))))
      .length >= 1
  );
}

function fieldRole(body: Body): Role | 'selected' | undefined {
  const { panel, texts, icons, unit } = body;
  const trailing = icons.find(
    (icon) =>
      panel.x2 - icon.x1 < 4 * unit &&
      icon.x1 > texts[0]?.x2 &&
      (OPENS_A_LIST.includes(icon.icons[0]?.[0]) || (!icon.text && widthOf(icon) < 0.8 * unit)),
  );
  const isShelf =
    panel.x1 <= 0 || panel.y1 <= 0 || (!trailing && body.others.some((other) => areStacked(panel, other, unit)));
  if (isShelf) return undefined;
  if (texts.length > 0 && isMenuEntry(body)) return 'selected';
  const quiet = chromaOf(panel.fill) < 26 && distance(panel.fill, panel.outside) < (panel.bordered ? 256 : 45);
  const spread =
    texts.length > 1 && texts[texts.length - 1].x1 - texts[0].x2 > 3 * unit && texts[texts.length - 1].text.length > 6;
  if (trailing) return quiet ? 'select' : 'button';
  // No field is strongly coloured, so this is a button whose label is off its centre.
  const isShort = widthOf(panel) < 4.5 * heightOf(panel) && heightOf(panel) > 2.1 * unit;
  if (chromaOf(panel.fill) > 90 && isShort && texts.length === 1) return 'button';
  if (!quiet || spread || widthOf(panel) < 2.2 * heightOf(panel) || (texts[0]?.text.length ?? 0) > 70) return undefined;
  const isPlaceholder = texts.length === 0 || contrastOf(texts[0].ink ?? 0, panel.fill) < 6;
  return panel.bordered ||
    (panel.rounded && (texts[0]?.text.length ?? 0) < 30 && (isPlaceholder || icons[0]?.text === 'search'))
    ? 'input'
    : undefined;
}

function textAreaRole({ panel, texts, icons, others, unit }: Body): Role | undefined {
  const holdsPanels = others.some((other) => other !== panel && heightOf(other) > 2 * unit && contains(panel, other));
  if (
    !panel.bordered ||
    holdsPanels ||
    heightOf(panel) > 24 * unit ||
    chromaOf(panel.fill) > 26 ||
    widthOf(panel) < 1.2 * heightOf(panel)
  )
    return undefined;
  const grip = icons.some(({ x1, y1 }) => panel.x2 - x1 < 1.4 * unit && panel.y2 - y1 < 1.4 * unit);
  const tight =
    texts.every(({ x1, role }) => x1 - panel.x1 < 1.45 * unit && role !== 'heading') &&
    (texts[0]?.y1 ?? panel.y1) - panel.y1 < 1.1 * unit;
  if (grip) return 'input';
  if (!tight || icons.length > 1) return undefined;
  return texts.length > 2 && texts.every(({ words }) => words.length <= 3)
    ? 'select'
    : texts.length <= 1
      ? 'input'
      : undefined;
}

function roleOf(body: Body): Role | 'selected' | undefined {
  const { panel, texts, icons, others, unit } = body;
  const [width, height] = [widthOf(panel), heightOf(panel)];
  const size = Math.max(texts[0]?.ascent ?? unit, 0.8 * unit);
  const stacked = others.filter((other) => areStacked(panel, other, unit));
  if (icons.some(isControl) || height < 1.2 * unit) return undefined;
  if (height > 5.6 * unit || !texts.every((text) => onSameRow(text, texts[0])))
    return stacked.length === 0 ? textAreaRole(body) : undefined;
  const inRow = others.some(
    (other) => other !== panel && Math.abs(overlapX(panel, other)) <= 3 && Math.abs(other.y1 - panel.y1) <= 2,
  );
  if (
    stacked.length > 0 &&
    (!panel.rounded || inRow || stacked.some((other) => Math.abs(heightOf(other) - height) > 0.3 * height))
  )
    return undefined;
  const contents = [...texts, ...icons];
  if (contents.length === 0)
    return height > 1.75 * unit && (panel.bordered || height > 2.4 * unit) ? fieldRole(body) : undefined;

  const inner = boundsOf(contents);
  const [left, right] = [inner.x1 - panel.x1, panel.x2 - inner.x2];
  if (Math.abs(inner.y1 + inner.y2 - panel.y1 - panel.y2) > 0.45 * height) return undefined;
  if (width < 1.8 * height && (texts.length === 0 || /^\W$/.test(texts[0].text))) {
    const name = icons[0]?.text ?? '';
    const besideField = others.some(
      (other) =>
        widthOf(other) > 2.5 * width && Math.abs(overlapX(panel, other)) <= 3 && Math.abs(other.y1 - panel.y1) <= 2,
    );
    if (besideField && chromaOf(panel.fill) < 26 && !FIELD_ACTIONS.test(name)) return undefined;
    const isButton =
      contents.length === 1 && height > 1.7 * unit && height < 4.8 * unit && (name !== '' || inRow || panel.bordered);
    return isButton ? 'button' : undefined;
  }
  const opensList = icons.some(
    ({ x1, icons: names }) => x1 > (texts[0]?.x2 ?? width) && OPENS_A_LIST.includes(names[0]?.[0]),
  );
  const centred =
    Math.abs(left - right) <= Math.max(0.06 * width, 0.7 * size) &&
    contents.toSorted((a, b) => a.x1 - b.x1).every((each, at, all) => at === 0 || each.x1 - all[at - 1].x2 < 2 * size);
  if (!centred || texts.length === 0 || (opensList && panel.bordered && chromaOf(panel.fill) < 26))
    return fieldRole(body);
  if (!panel.bordered && (height < 2.1 * unit || height < 1.95 * size)) return 'badge';
  const isSentence = texts[0].words.length > 6;
  return isSentence || (!panel.rounded && width > 14 * height) ? undefined : 'button';
}

function labelFor(control: Element, texts: Element[], unit: number): Element | undefined {
  const before = (reach: number): Element | undefined =>
    leastBy(
      texts.filter((text) => onSameRow(text, control) && text.x2 <= control.x1 + 3 && control.x1 - text.x2 < reach),
      ({ x2 }) => -x2,
    );
  if (control.checked !== undefined)
    return textAfter(control, texts, 2.6 * unit) ?? (control.role === 'switch' ? before(60 * unit) : before(2 * unit));
  if (control.role === 'button' || control.role === 'badge') return undefined;
  const above = texts.filter(
    (text) => Math.abs(text.x1 - control.x1) < 1.6 * unit && text.y1 < control.y1 && control.y1 - text.y2 < 1.6 * unit,
  );
  return leastBy(above, ({ y2 }) => -y2) ?? before(12 * unit);
}

/** Makes controls of the panels that look like them. Returns all elements, less what a control took in. */
export function findControls(
  panels: Panel[],
  page: Element[],
  unit: number,
): { elements: Element[]; used: Set<Panel> } {
  const free = new Set(page);
  const used = new Set<Panel>();
  const controls: Element[] = [];
  const owners = new Map(
    page.map((each) => [
      each,
      panels.find((panel) => contains(panel, centreOf(each)) && !contains(padded(each, 2), panel)),
    ]),
  );
  for (const panel of panels) {
    const own = page
      .filter((each) => owners.get(each) === panel)
      .sort((a, b) => (onSameRow(a, b) ? a.x1 - b.x1 : a.y1 - b.y1));
    const [texts, icons] = [own.filter(({ words }) => words.length > 0), own.filter(({ words }) => words.length === 0)];
    if (
      controls.some((control) => isControl(control) && contains(panel, control)) ||
      page.some((each) => contains(padded(each, 2), panel))
    )
      continue;
    const role = roleOf({ panel, texts, icons, others: panels, page, unit });
    if (role === 'selected') Object.assign(texts[0], { selected: true, fill: panel.fill });
    if (role) used.add(panel);
    if (!role || role === 'selected') continue;
    // An icon in a field or beside a label can still be pointed at.
    for (const each of role === 'button' && texts.length === 0 ? own : texts) free.delete(each);
    const { ink, paper, ascent } = texts[0] ?? icons[0] ?? {};
    const words = texts.flatMap((text) => text.words);
    const text = words.map((word) => word.text).join(' ') || (role === 'button' ? icons[0].text : '');
    const faded =
      role === 'button'
        ? contrastOf(ink ?? 0, panel.fill) < 2.6 && chromaOf(panel.fill) < 40
        : panel.bordered && distance(panel.fill, panel.outside) > 12 && panel.outside === -1;
    controls.push(
      element(role, panel, {
        text,
        words,
        icons: icons.flatMap((icon) => icon.icons),
        fill: panel.fill,
        ink,
        paper,
        ascent,
        ...(faded && role !== 'badge' && { disabled: true }),
      }),
    );
  }
  const elements = [...free, ...controls];
  const texts = [...free].filter(({ words }) => words.length > 0);
  for (const control of elements.filter(isControl)) {
    const joined =
      control.role === 'input'
        ? page.filter((each) => each.role === 'icon' && contains(padded(control, 3.5 * unit, 0), each))
        : [];
    control.icons.push(...joined.flatMap(({ icons }) => icons));
    const label = labelFor(control, texts, unit);
    if (!label) continue;
    control.label = label.text;
    control.text ||= label.text;
  }
  return { elements, used };
}
