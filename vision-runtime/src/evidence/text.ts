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

export const formatBox = (box: number[]): string => `[${box.join(',')}]`;

/** One entry for each line, with the heading or blank lines that come before it. */
function layOut({ lines, panes }: ShownText): string[] {
  const numbered = new Set(lines.filter(({ number }) => number !== undefined).map(({ pane }) => pane));
  const digits = String(lines.reduce((most, { number = 0 }) => Math.max(most, number), 0)).length;
  return lines.map(({ text, pane, number }, at) => {
    const gutter = numbered.has(pane) ? `${String(number ?? '').padStart(digits)}│` : '';
    const note = numbered.has(pane) ? ' line number│code' : '';
    const heading =
      pane !== lines[at - 1]?.pane && (panes.length > 1 || note) ? `--- ${formatBox(panes[pane].box)}${note}\n` : '';
    return heading + gutter + text;
  });
}

function restNotice(rest: ShownLine[]): string {
  const edge = (side: number, pick: (a: number, b: number) => number): number =>
    rest.map(({ box }) => box[side]).reduce((a, b) => pick(a, b));
  const region = [Math.max(0, edge(0, Math.min) - 4), edge(1, Math.min), edge(2, Math.max) + 4, edge(3, Math.max) + 4];
  return `[Cut: ${rest.length} more lines. Call ocr with region "${region}" for the rest.]`;
}

/** A picture's text for the model, cut to fit beside `reserved` other characters, with what was doubtful, unread or masked. */
export function textEvidence(shown: ShownText, reserved = 0): string {
  const entries = shown.lines.length > 0 ? layOut(shown) : ['No text found.'];
  let room = MAX_EVIDENCE_CHARACTERS - NOTES_ROOM - reserved;
  const overflow = entries.findIndex((entry) => {
    room -= entry.length + 1;
    return room < 0;
  });
  const count = overflow < 0 ? entries.length : overflow;
  const kept = shown.lines.slice(0, count);
  const bottom = kept.reduce((most, { box }) => Math.max(most, box[3]), 0);
  const doubts = shown.uncertain.filter(({ box }) => box[1] < bottom);
  const scripts = new Set(kept.flatMap(({ unread }) => unread ?? []));
  const notes = [
    count < entries.length && restNotice(shown.lines.slice(count)),
    doubts.length > 0 && 'Uncertain, left as read:',
    ...doubts.slice(0, MOST_DOUBTS).map(
      ({ text, alternatives, box }) =>
        `  ${text} at ${formatBox(box)} may be ${alternatives
          .slice(0, 2)
          .map((each) => each || 'no text')
          .join(' or ')}`,
    ),
    doubts.length > MOST_DOUBTS && `  and ${doubts.length - MOST_DOUBTS} more; a smaller region lists them.`,
    scripts.size > 0 && `${UNREAD} stands for text in ${[...scripts].join(', or ')}.`,
    shown.note,
    kept.some(({ text }) => text.includes(MASK)) &&
      `${MASK} stands for a key or password. Only the user can turn masking off, with SK_VISION_SHOW_SECRETS=1.`,
  ].filter(Boolean);
  return [...entries.slice(0, count), ...(notes.length > 0 ? ['---', ...notes] : [])].join('\n');
}
