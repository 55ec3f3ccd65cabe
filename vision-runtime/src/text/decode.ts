import spec from '../../models/reader.json' with { type: 'json' };
import type { ReadRow } from '../worker/protocol.js';
import type { Strip } from './strips.js';

const STRAIGHT: Record<string, string> = { '‘': "'", '’': "'", '“': '"', '”': '"' };
/** Class 0 is the CTC blank. */
const CHARACTERS = ['', ...spec.alphabet];
const ACCENT = /\p{M}/u;
/** No two of these fit within two steps of each other. */
const BROAD = /[a-eghkmnopqsu-zA-HK-Z02-9@#$%&]/;
/** A rival below this probability is not worth a reader's attention. */
const WORTH_LISTING = 0.04;
/** Anything smaller that looks like a script we lack is a minimap or a thumbnail. */
const SMALLEST_FOREIGN = 7.5;

export interface Character {
  /** One character, with its accents. Never a space. */
  text: string;
  /** Its centre in the picture. */
  x: number;
  spaceBefore: boolean;
  confidence: number;
  /** What else it may be, likeliest first. `''` means that it may not be there, and a longer string that something was missed. */
  rivals: string[];
}

const WIDE = new RegExp(`^[\\u3000-\\u9fff\\uff00-\\uff60${spec.cjk}${spec.otherScript}]`);

/** Such a character comes from another font, and keeps to no monospace column. */
export const isWide = ({ text }: Pick<Character, 'text'>): boolean => WIDE.test(text);

interface Spike {
  label: string;
  first: number;
  last: number;
  confidence: number;
  rivals: Map<string, number>;
}

type Doubts = Map<number, Map<string, number>>;

export const doubtsOf = (row: ReadRow): Doubts =>
  new Map(
    row.doubts.map(([step, classes, chances]) => [
      step,
      new Map(classes.map((each, at) => [CHARACTERS[each], chances[at]])),
    ]),
  );

/** A reader torn between two characters may give one at a step and the other at the next. */
function areOneCharacter(a: Spike, b: Spike): boolean {
  const [first, second] = [a, b].map(({ label }) =>
    label === ' ' ? 'space' : ACCENT.test(label) ? 'accent' : 'letter',
  );
  const torn = Math.max(a.rivals.get(b.label) ?? 0, b.rivals.get(a.label) ?? 0) >= WORTH_LISTING;
  const tooClose = (b.first + b.last - a.first - a.last) / 2 <= 2 && BROAD.test(a.label) && BROAD.test(b.label);
  return tooClose || (first === second && b.first - a.last === 1 && a.confidence + b.confidence < (torn ? 1.5 : 1.1));
}

function likelier(a: Spike, b: Spike): Spike {
  const support = (spike: Spike, other: Spike): number => spike.confidence + (other.rivals.get(spike.label) ?? 0);
  const [winner, loser] = support(a, b) >= support(b, a) ? [a, b] : [b, a];
  const confidence = support(winner, loser) / (support(a, b) + support(b, a));
  winner.rivals.set(loser.label, 1 - confidence);
  return { ...winner, first: a.first, last: b.last, confidence };
}

/** Code and terminals mostly hold straight quotes, so those win a close call. */
function preferStraight(spike: Spike): Spike {
  const label = STRAIGHT[spike.label];
  if (!label || (spike.rivals.get(label) ?? 0) < 0.1) return spike;
  spike.rivals.delete(label);
  return { ...spike, label, rivals: spike.rivals.set(spike.label, spike.confidence) };
}

/** Merges repeated steps. A character that straddles two steps is as sure as both together. */
function findSpikes(best: number[], doubts: Doubts, from: number, to: number): Spike[] {
  const spikes: Spike[] = [];
  for (let step = from; step < to; step++) {
    if (best[step] === 0) continue;
    const label = CHARACTERS[best[step]];
    const first = step;
    while (step + 1 < to && best[step + 1] === best[step]) step++;
    const rivals = new Map<string, number>();
    let absent = 1;
    for (let at = first - 1; at <= step + 1; at++) {
      const own = at >= first && at <= step;
      const chances = doubts.get(at);
      if (own || best[at] === 0) absent *= 1 - (chances?.get(label) ?? (own && !chances ? 1 : 0));
      if (own)
        for (const [rival, chance] of chances ?? [])
          if (rival && rival !== label) rivals.set(rival, Math.max(chance, rivals.get(rival) ?? 0));
    }
    const spike = preferStraight({ label, first, last: step, confidence: 1 - absent, rivals });
    const before = spikes.at(-1);
    if (before && areOneCharacter(before, spike)) spikes[spikes.length - 1] = likelier(before, spike);
    else spikes.push(spike);
  }
  // Next to its own spike, a neighbour's label is only that spike's edge.
  spikes.forEach(({ rivals, first, last }, at) => {
    if (spikes[at - 1]?.last === first - 1) rivals.delete(spikes[at - 1].label);
    if (spikes[at + 1]?.first === last + 1) rivals.delete(spikes[at + 1].label);
  });
  return spikes;
}

/** Characters that lost to the blank between two spikes, and are not just the edge of either. */
function nearMisses(doubts: Doubts, before: Spike, after: Spike | undefined, end: number): [string, number][] {
  const missed: [string, number][] = [];
  for (let step = before.last + 1; step < (after?.first ?? end); step++) {
    for (const [label, chance] of doubts.get(step) ?? []) {
      const isEdge =
        (label === before.label && step === before.last + 1) || (label === after?.label && step === after.first - 1);
      if (label.trim() && !isEdge && chance > 3 * WORTH_LISTING) missed.push([label, chance]);
    }
  }
  return missed;
}

export function decodeStrip(strip: Strip, best: number[], doubts: Doubts): Character[] {
  const [from, to] = [strip.offset / spec.stepWidth, (strip.offset + strip.width) / spec.stepWidth];
  const spikes = findSpikes(best, doubts, from, to);
  const characters: Character[] = [];
  let spaceBefore = false;
  spikes.forEach((spike, at) => {
    const { label, first, last, confidence } = spike;
    const previous = characters.at(-1);
    const rivals = [...spike.rivals]
      .filter(([, chance]) => chance >= WORTH_LISTING)
      .sort((a, b) => b[1] - a[1])
      .map(([rival]) => rival);
    if (label === ' ') spaceBefore = true;
    else if (!ACCENT.test(label)) {
      const x = strip.left + (((first + last + 1) / 2 - from) * spec.stepWidth) / strip.scale;
      characters.push({
        text: strip.ascent < SMALLEST_FOREIGN && isWide({ text: label }) ? spec.notText : label,
        x,
        spaceBefore,
        confidence,
        rivals: rivals.length || confidence > 0.6 ? rivals : [''],
      });
      spaceBefore = false;
    } else if (previous && !spaceBefore && /^\p{L}/u.test(previous.text)) {
      if (confidence < 0.85)
        previous.rivals.push(
          previous.text,
          ...rivals.filter((rival) => ACCENT.test(rival)).map((rival) => previous.text + rival),
        );
      previous.text += label;
      previous.confidence = Math.min(previous.confidence, confidence);
    }
    const current = characters.at(-1);
    for (const [missed, chance] of nearMisses(doubts, spike, spikes[at + 1], to)) {
      if (!current || missed === spec.notText) continue;
      current.rivals.push(current.text + (spaceBefore ? ' ' : '') + missed);
      current.confidence = Math.min(current.confidence, 1 - chance);
    }
  });
  return characters;
}
