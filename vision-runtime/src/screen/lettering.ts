import { boundsOf, contains, heightOf, type Rect } from '../image/rect.js';
import type { Canvas } from '../pixels/colour.js';
import { median, splitWhere } from '../statistics.js';
import { ASCENTS_PER_LINE, type Line, type Reading, type Word } from '../text/reading.js';
import { type Element, element } from './element.js';
import type { Panel } from './panels.js';
import { chromaOf, inkAndPaper, isColoured } from './tints.js';

const DEFAULT_UNIT = 11;
/** What the reader makes of some icons. The icon namer gets these instead. */
const LOOKS_LIKE_ICON = /^[^\p{L}\d$€£¥%&@#©/|:()]$|^[OoQ]$/u;

const ascentOf = (rect: Rect): number => heightOf(rect) / ASCENTS_PER_LINE;

export const centreOf = ({ x1, y1, x2, y2 }: Rect): Rect => ({
  x1: (x1 + x2) / 2,
  y1: (y1 + y2) / 2,
  x2: (x1 + x2) / 2,
  y2: (y1 + y2) / 2,
});

export function usualAscent(reading: Reading): number {
  const words = reading
    .flatMap(({ lines }) => lines)
    .flatMap((line) => line.words)
    .filter(({ text }) => text.length > 2);
  return words.length > 0 ? median(words.map(ascentOf)) : DEFAULT_UNIT;
}

function runsOf({ words }: Line, monospace: boolean, panelAt: (rect: Rect) => Panel | undefined): Word[][] {
  const isApart = (word: Word, before: Word): boolean =>
    word.x1 - before.x2 > (monospace ? 3 : 1.05) * ascentOf(word) || panelAt(word) !== panelAt(before);
  const isIcon = (word: Word, at: number): boolean =>
    !monospace &&
    LOOKS_LIKE_ICON.test(word.text) &&
    (at === 0 || at === words.length - 1 || isApart(word, words[at - 1]));
  return splitWhere(
    words.filter((word, at) => !isIcon(word, at)),
    (word, run) => isApart(word, run[run.length - 1]),
  );
}

/** An element for each run of words, with its colours and size. */
export function findLettering(reading: Reading, canvas: Canvas, panels: Panel[], unit: number): Element[] {
  const low = panels.filter((panel) => heightOf(panel) < 6 * unit);
  const panelAt = (rect: Rect): Panel | undefined =>
    low.find((panel) => contains(panel, centreOf(rect)) && heightOf(panel) > 0.85 * heightOf(rect));
  return reading.flatMap(({ lines, monospace }) =>
    lines
      .flatMap((line) => runsOf(line, monospace, panelAt))
      .map((words) => {
        const [rect, ascent] = [boundsOf(words), Math.round(ascentOf(words[0]))];
        const { ink, paper } = inkAndPaper(canvas, { ...rect, x2: Math.min(rect.x2, rect.x1 + 20 * ascent) });
        const isLink = !monospace && isColoured(ink, 'blue') && chromaOf(ink) > 90 && chromaOf(paper) < 40;
        const role = ascent > 1.3 * unit && !monospace ? 'heading' : isLink ? 'link' : 'text';
        return element(role, rect, { text: words.map(({ text }) => text).join(' '), words, ink, paper, ascent });
      }),
  );
}
