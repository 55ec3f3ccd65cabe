// The judgments that one picture's layout can settle.
import { type Rect, toBox } from '../image/rect.js';
import { hexOf } from '../pixels/colour.js';
import type { Found } from './describes.js';
import { isControl, type Layout } from './element.js';
import { ground } from './ground.js';
import { centreOf } from './lettering.js';
import { regionAround } from './relations.js';
import { contrastOf } from './tints.js';

export const TOLERANCES = { strict: 0.01, loose: 0.05 };
const [NORMAL_CONTRAST, LARGE_CONTRAST] = [4.5, 3];

export interface Finding {
  verdict: 'pass' | 'fail' | 'inconclusive';
  reasoning: string;
  confidence?: number;
  observations: { subject: string; properties?: Record<string, unknown>; note?: string }[];
}

export const undecided = (reasoning: string): Finding => ({ verdict: 'inconclusive', reasoning, observations: [] });
const verdictOf = (holds: boolean): Finding['verdict'] => (holds ? 'pass' : 'fail');
export const confidenceOf = ({ score }: Found): number => Math.round(100 * Math.max(0.1, Math.min(1, score))) / 100;

/** Judges what `subjects` name, or says which of them could not be found. */
function about(
  subjects: string[],
  layout: Layout,
  judge: (found: Found[]) => { holds?: boolean; reasoning: string; properties?: object },
  prefer = (_: Found): boolean => true,
): Finding {
  const all = subjects.map((subject) => ground(subject, layout).found);
  const lost = subjects.find((_, at) => all[at].length === 0);
  if (lost !== undefined) return undecided(`${JSON.stringify(lost)} was not found, so nothing was measured.`);
  const found = all.map((matches) => matches.find(prefer) ?? matches[0]);
  const { holds, reasoning, properties } = judge(found);
  return {
    verdict: holds === undefined ? 'inconclusive' : verdictOf(holds),
    reasoning,
    confidence: Math.min(...found.map(confidenceOf)),
    observations: found.map(({ element, rect }, at) => ({
      subject: subjects[at],
      properties: { role: element.role, text: element.text, box: toBox(rect), ...properties },
    })),
  };
}

export function presence(subject: string, wanted: boolean, layout: Layout): Finding {
  const { status, closest } = ground(subject, layout);
  if (status === 'unknown')
    return undecided(
      `${JSON.stringify(subject)} is not among the measured elements, but could be in a picture, an unnamed icon or unread text.`,
    );
  if (status === 'found')
    return about([subject], layout, ([{ element, rect }]) => ({
      holds: wanted,
      reasoning: `Found: ${element.role} ${JSON.stringify(element.text)} at [${toBox(rect)}].`,
    }));
  const note =
    closest.length > 0 ? `The closest are ${closest.map(({ text }) => JSON.stringify(text)).join(', ')}.` : undefined;
  return {
    verdict: verdictOf(!wanted),
    confidence: 0.9,
    reasoning: `None of the ${layout.elements.length} elements matches.${note ? ` ${note}` : ''}`,
    observations: [{ subject, note }],
  };
}

function offsets(
  rect: Rect,
  frame: Rect,
  axis: 'x' | 'y',
  expectation: string,
): { pixels: number; words: string } | undefined {
  const [low, high] = axis === 'x' ? ['left', 'right'] : ['top', 'bottom'];
  const [before, after] = [rect[`${axis}1`] - frame[`${axis}1`], frame[`${axis}2`] - rect[`${axis}2`]];
  if (expectation.includes(low)) return { pixels: before, words: `${before} px from the ${low} edge` };
  if (expectation.includes(high)) return { pixels: after, words: `${after} px from the ${high} edge` };
  const pixels = Math.abs(before - after) / 2;
  return /cent|middle/.test(expectation)
    ? {
        pixels,
        words: `${pixels} px ${before < after ? { x: 'left of', y: 'above' }[axis] : { x: 'right of', y: 'below' }[axis]} the centre`,
      }
    : undefined;
}

/** Against the picture, unless the expectation says "in its card", "within the container" or the like. */
export function alignment(
  subject: string,
  axes: ('x' | 'y')[],
  expectation: string,
  tolerance: keyof typeof TOLERANCES,
  layout: Layout,
): Finding {
  return about([subject], layout, ([{ rect }]) => {
    const inContainer =
      /\b(container|parent|card|dialog|panel|section)\b/i.test(expectation) && regionAround(rect, layout);
    const frame = inContainer || { x1: 0, y1: 0, x2: layout.width, y2: layout.height };
    const measured = axes.flatMap((axis) => {
      const offset = offsets(rect, frame, axis, expectation.toLowerCase());
      return offset
        ? [
            {
              ...offset,
              allowed: Math.max(2, Math.round(TOLERANCES[tolerance] * (frame[`${axis}2`] - frame[`${axis}1`]))),
            },
          ]
        : [];
    });
    if (measured.length === 0)
      return { reasoning: `${JSON.stringify(expectation)} names no edge or centre on that axis.` };
    return {
      holds: measured.every(({ pixels, allowed }) => pixels <= allowed),
      reasoning: `It is ${measured.map(({ words, allowed }) => `${words} (${allowed} allowed)`).join(' and ')} of ${inContainer ? 'its container' : 'the picture'}.`,
      properties: { offsets: measured.map(({ pixels }) => pixels) },
    };
  });
}

export function ordering(subjects: string[], axis: 'x' | 'y', layout: Layout): Finding {
  // Of several matches, those that stand in line with the others are the ones meant.
  const across = axis === 'x' ? 'y1' : 'x1';
  const all = subjects.map((subject) => ground(subject, layout).found);
  const support = ({ rect }: Found): number =>
    all.filter((matches) => matches.some((other) => Math.abs(other.rect[across] - rect[across]) < 2 * layout.unit))
      .length;
  const most = Math.max(0, ...all.flat().map(support));
  return about(
    subjects,
    layout,
    (found) => {
      const places = found.map(({ rect }) => centreOf(rect)[`${axis}1`]);
      const order = subjects
        .map((subject, at) => `${JSON.stringify(subject)} (${axis} ${Math.round(places[at])})`)
        .map((words, at) => ({ words, place: places[at] }))
        .sort((a, b) => a.place - b.place);
      return {
        holds: places.every((place, at) => at === 0 || place > places[at - 1] + 0.3 * layout.unit),
        reasoning: `The order is ${order.map(({ words }) => words).join(', ')}.`,
      };
    },
    (match) => support(match) === most,
  );
}

export function readability(subject: string, layout: Layout): Finding {
  return about(
    [subject],
    layout,
    ([
      {
        element: { ink, paper, ascent },
      },
    ]) => {
      if (ink === undefined || paper === undefined || !ascent) return { reasoning: 'It has no text to measure.' };
      const contrast = Math.round(100 * contrastOf(ink, paper)) / 100;
      // WCAG's large text is 24 px, half as large again as usual text; the pixel ratio is not known.
      const needed = ascent >= 1.45 * layout.unit ? LARGE_CONTRAST : NORMAL_CONTRAST;
      return {
        holds: contrast >= needed,
        reasoning: `${hexOf(ink)} on ${hexOf(paper)} has a WCAG contrast of ${contrast}, and text of its size needs ${needed}.`,
        properties: { contrast, color: hexOf(ink), background: hexOf(paper), capHeight: ascent },
      };
    },
    ({ element }) => Boolean(element.ascent),
  );
}

export function state(subject: string, expected: string, layout: Layout): Finding {
  const word = expected.trim().toLowerCase();
  const judge = ([{ element }]: Found[]): { holds?: boolean; reasoning: string } => {
    const negated = /^(off|false|un|not |enabled|inactive)/.test(word);
    const isToggle =
      /^(on|off|true|false|(un|not )?(checked|ticked|selected)|(in)?active|enabled)$/.test(word) &&
      element.checked !== undefined;
    if (isToggle)
      return {
        holds: element.checked === (word === 'enabled' || !negated),
        reasoning: `The ${element.role} is ${element.checked ? 'on' : 'off'}.`,
      };
    // A highlight or a faded look shows a state, but their absence proves nothing.
    if (/abled$/.test(word) && element.disabled) return { holds: !negated, reasoning: 'It is drawn greyed out.' };
    if (/selected|active/.test(word) && element.selected)
      return { holds: !negated, reasoning: 'It is drawn highlighted.' };
    return { reasoning: `Nothing measured shows whether this ${element.role} is ${JSON.stringify(expected)}.` };
  };
  return about([subject], layout, judge, ({ element }) => isControl(element));
}

const ORDER_WORDS: Record<string, ['x' | 'y', boolean]> = {
  above: ['y', false],
  below: ['y', true],
  under: ['y', true],
  'left of': ['x', false],
  'right of': ['x', true],
};

function clause(words: string, layout: Layout): Finding {
  const [, first, relation, second] =
    /^(.+?) (?:(?:is|are|sits|should be) )?(?:directly |to the |on the )?(above|below|under|left of|right of) (.+)$/i.exec(
      words,
    ) ?? [];
  if (relation) {
    const [axis, reversed] = ORDER_WORDS[relation.toLowerCase()];
    return ordering(reversed ? [second, first] : [first, second], axis, layout);
  }
  const [, subject, place] =
    /^(.+?) (?:(?:is|are|should be) )?((?:\w+ly )?(?:cent(?:e?red|ered)|(?:left|right)-aligned|(?:at|on) the (?:top|bottom|left|right)).*)$/i.exec(
      words,
    ) ?? [];
  if (place)
    return alignment(
      subject,
      /vertical/.test(place) ? ['y'] : /cent/.test(place) ? ['x'] : ['x', 'y'],
      place,
      'loose',
      layout,
    );
  const [, thing, negation] = /^(.+?) (?:is|are) (not )?(?:visible|present|shown)$/i.exec(words) ?? [];
  return thing
    ? presence(thing, !negation, layout)
    : undecided(`${JSON.stringify(words)} is not something that can be measured.`);
}

/** Free text, clause by clause. One that fails is enough; to pass, all must be measured. */
export function expectations(text: string, layout: Layout): Finding {
  const findings = text
    .split(/[;\n]|\.(?:\s|$)|,? and (?=the )|, /)
    .filter((each) => each.trim())
    .map((each) => clause(each.trim(), layout));
  const verdicts = findings.map(({ verdict }) => verdict);
  return {
    verdict: verdicts.includes('fail')
      ? 'fail'
      : verdicts.length > 0 && !verdicts.includes('inconclusive')
        ? 'pass'
        : 'inconclusive',
    reasoning: findings.map(({ reasoning }) => reasoning).join(' '),
    observations: findings.flatMap(({ observations }) => observations),
  };
}
