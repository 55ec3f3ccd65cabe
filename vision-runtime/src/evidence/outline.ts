import type { Box } from '../image/rect.js';
import { type Entry, formatBox, lineEntries, type ShownText } from './text.js';

export interface ShownElement {
  id: number;
  role: string;
  text: string;
  box: Box;
  parent?: number;
  label?: string;
  checked?: boolean;
  selected?: boolean;
  disabled?: boolean;
  fill?: string;
  color?: string;
  fontSize?: number;
}

const FREE_TEXT = ['text', 'link'];

const around = (elements: ShownElement[]): Box =>
  [0, 1, 2, 3].map((side) => (side < 2 ? Math.min : Math.max)(...elements.map(({ box }) => box[side]))) as Box;
const onOneRow = ({ box: a }: ShownElement, { box: b }: ShownElement): boolean =>
  Math.min(a[3], b[3]) - Math.max(a[1], b[1]) > 0.4 * Math.min(a[3] - a[1], b[3] - b[1]);

function describe({
  id,
  role,
  text,
  box,
  label,
  checked,
  selected,
  disabled,
  fill,
  color,
  fontSize,
}: ShownElement): string {
  const name = role === 'icon' ? text : text && JSON.stringify(text);
  const states = [
    checked !== undefined && (role === 'switch' ? (checked ? 'on' : 'off') : checked ? 'checked' : 'unchecked'),
    selected && 'selected',
    disabled && 'disabled',
  ];
  const look =
    role === 'heading'
      ? `${fontSize}px ${color}`
      : checked === undefined && role !== 'input' && role !== 'select' && fill;
  return [
    id,
    role !== 'text' && role,
    name,
    label && label !== text && `for ${JSON.stringify(label)}`,
    formatBox(box),
    ...states,
    look,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A table's row is its cells under one box; other rows keep a box for each element. */
function rowText(row: ShownElement[], inTable: boolean): string {
  if (!inTable || row.length < 2) return row.map(describe).join('; ');
  const cells = row.map((each) => (FREE_TEXT.includes(each.role) ? each.text : describe(each)));
  return `${row[0].id}-${row[row.length - 1].id} ${formatBox(around(row))} ${cells.join(' | ')}`;
}

/** Regions with their contents indented under them, a row to a line. Monospace text keeps its own spacing. */
export function outlineEntries(elements: ShownElement[], shown: ShownText): Entry[] {
  const children = new Map<number | undefined, ShownElement[]>();
  for (const each of elements) if (!children.get(each.parent)?.push(each)) children.set(each.parent, [each]);

  function entriesOf(parent: ShownElement | undefined, indent: string): Entry[] {
    const own = children.get(parent?.id) ?? [];
    const isLabel = (each: ShownElement): boolean =>
      own.some((other) => other.label === each.text && Math.abs(other.id - each.id) < 6) &&
      FREE_TEXT.includes(each.role);
    const isInside = ({ box }: ShownElement, { box: outer }: ShownElement): boolean =>
      box[0] > outer[0] && box[1] > outer[1] && box[2] < outer[2] && box[3] < outer[3];
    const isNoise = (each: ShownElement): boolean =>
      each.role === 'icon' && (!each.text || own.some((other) => other.role === 'select' && isInside(each, other)));
    const entries: Entry[] = [];
    let row: ShownElement[] = [];
    const endRow = (): void => {
      if (row.length > 0) entries.push({ text: indent + rowText(row, parent?.role === 'table'), box: around(row) });
      row = [];
    };
    for (const each of own.filter((child) => !isNoise(child) && !isLabel(child))) {
      if (children.has(each.id) || (row[0] && !onOneRow(row[0], each))) endRow();
      if (!children.has(each.id)) row.push(each);
      else if (each.role === 'code') {
        const pane = shown.panes.findIndex(({ box }) => String(box) === String(each.box));
        const lines = shown.lines.filter((line) => line.pane === pane);
        entries.push(
          {
            text: `${indent}${describe(each)}${lines.some(({ number }) => number) ? ' line number│code' : ''}`,
            box: each.box,
            isHeading: true,
          },
          ...lineEntries(lines),
        );
      } else
        entries.push(
          { text: indent + describe(each), box: each.box, isHeading: true },
          ...entriesOf(each, `${indent} `),
        );
    }
    endRow();
    return entries;
  }
  return entriesOf(undefined, '');
}
