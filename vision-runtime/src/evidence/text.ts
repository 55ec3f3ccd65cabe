import type { Box } from '../image/rect.js';
import { UNREAD } from '../text/compose.js';
import type { Doubt } from '../text/reading.js';
import { MASK } from './secrets.js';
import { MAX_EVIDENCE_CHARACTERS } from './wrap.js';

const MOST_DOUBTS = 25;
/** Room left for the notes that follow the text. */
const NOTES_ROOM = 3000;

export interface ShownLine {
  text: string;
  box: Box;
  pane: number;
  number?: number;
  unread?: string;
}

export interface ShownText {
  lines: ShownLine[];
  panes: { box: Box }[];
  uncertain: Doubt[];
  note?: string;
}

/** A line of evidence, and the part of the picture that it tells of. */
export interface Entry {
  text: string;
  box: Box;
  isHeading?: boolean;
}

export const formatBox = (box: number[]): string => `[${box.join(',')}]`;

export const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

/** One pane's lines, after their line numbers if it has any. */
export function lineEntries(lines: ShownLine[]): Entry[] {
  const last = lines.reduce((most, { number = 0 }) => Math.max(most, number), 0);
  return lines.map(({ text, box, number }) => ({
    box,
    text: last ? `${String(number ?? '').padStart(String(last).length)}│${text}` : text,
  }));
}

function paneEntries({ lines, panes }: ShownText): Entry[] {
  return panes.flatMap(({ box }, pane) => {
    const own = lines.filter((line) => line.pane === pane);
    const note = own.some(({ number }) => number) ? ' line number│code' : '';
    return [
      ...(panes.length > 1 || note ? [{ text: `--- ${formatBox(box)}${note}`, box, isHeading: true }] : []),
      ...lineEntries(own),
    ];
  });
}

function restNotice(rest: Entry[]): string {
  const edge = (side: number, pick: (a: number, b: number) => number): number =>
    rest.map(({ box }) => box[side]).reduce((a, b) => pick(a, b));
  const region = [Math.max(0, edge(0, Math.min) - 4), edge(1, Math.min), edge(2, Math.max) + 4, edge(3, Math.max) + 4];
  return `[Cut: ${rest.length} more lines. Call ocr with region "${region}" for the rest.]`;
}

/** A picture's text for the model, cut to fit beside `reserved` other characters, with what was doubtful, unread or masked. */
export function textEvidence(shown: ShownText, reserved = 0, entries = paneEntries(shown)): string {
  let room = MAX_EVIDENCE_CHARACTERS - NOTES_ROOM - reserved;
  const kept = entries.filter(({ text }) => {
    room -= text.length + 1;
    return room >= 0;
  });
  const rest = entries.slice(kept.length).filter(({ isHeading }) => !isHeading);
  const bottom = kept.reduce((most, { box, isHeading }) => (isHeading ? most : Math.max(most, box[3])), 0);
  const doubts = shown.uncertain.filter(
    ({ box, text }) => box[1] < bottom && kept.some((entry) => entry.text.includes(text)),
  );
  const scripts = new Set(shown.lines.flatMap(({ unread }) => unread ?? []));
  const doubtLine = ({ text, alternatives, box }: Doubt): string =>
    `  ${text} at ${formatBox(box)} may be ${alternatives
      .slice(0, 2)
      .map((each) => each || 'no text')
      .join(' or ')}`;
  const notes = [
    rest.length > 0 && restNotice(rest),
    doubts.length > 0 && 'Uncertain, left as read:',
    ...doubts.slice(0, MOST_DOUBTS).map(doubtLine),
    doubts.length > MOST_DOUBTS && `  and ${doubts.length - MOST_DOUBTS} more; ocr on a smaller region lists them.`,
    scripts.size > 0 && `${UNREAD} stands for text in ${[...scripts].join(', or ')}.`,
    shown.note,
    kept.some(({ text }) => text.includes(MASK)) &&
      `${MASK} stands for a key or password. Only the user can turn masking off, with SK_VISION_SHOW_SECRETS=1.`,
  ].filter(Boolean);
  const none = shown.lines.length === 0 ? ['No text found.'] : [];
  return [...kept.map(({ text }) => text), ...none, ...(notes.length > 0 ? ['---', ...notes] : [])].join('\n');
}
