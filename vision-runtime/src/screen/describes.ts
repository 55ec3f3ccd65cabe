// Whether a few words, with no relation in them, describe an element.
import { boundsOf, type Rect } from '../image/rect.js';
import { type Element, isControl, isRegion } from './element.js';
import { ICON_WORDS } from './icons.js';
import { COLOUR_NAMES, isColoured } from './tints.js';
import { FILLERS, NOUNS, type Noun, NUMERIC_NOUNS, POSITIONS } from './vocabulary.js';

export interface Token {
  word: string;
  /** Quoted words are text on the screen, never a role, colour or relation. */
  quoted: boolean;
}

export interface Fit {
  score: number;
  /** The words that matched, where they are only part of a run of text. */
  rect: Rect;
  by: 'text' | 'layout';
  /** The words left to say where it is, such as "top" or "second". */
  positions: string[];
  noun?: string;
}

export interface Found extends Fit {
  element: Element;
}

/** In words. The rest of a phrase is ignored. */
export const LONGEST_PHRASE = 40;

export const wordsIn = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/\p{Script=Han}|[\p{L}\d]+/gu) ?? [];

/** Forgives a plural, and the look-alikes that a reading may have swapped. */
export const stem = (word: string): string =>
  /^\d+$/.test(word)
    ? word
    : word
        .replace(/[1i]/g, 'l')
        .replace(/0/g, 'o')
        .replace(/(?<=...)s$/, '');

export function tokenise(phrase: string): Token[] {
  const parts = phrase.split(/["“”`]|(?<!\w)['‘’]|['‘’](?!\w)/);
  return parts.flatMap((part, at) =>
    wordsIn(part).map((word) => ({ word, quoted: at % 2 === 1 && at < parts.length - 1 })),
  );
}

interface Claim {
  /** Indices of the tokens that it accounts for. */
  used: number[];
  score: number;
  rect?: Rect;
  /** Whether it accounts for all of the element's text. */
  whole?: boolean;
}

/** The ways in which some of the tokens are an element's words: a run of them, or all that matter, in order. */
function textClaims(tokens: Token[], shown: { word: string; rect?: Rect }[]): Claim[] {
  const [asked, stems] = [tokens.map(({ word }) => stem(word)), shown.map(({ word }) => stem(word))];
  const claims: Claim[] = [];
  const add = (used: number[], places: number[], penalty: number): void => {
    if (used.every((at) => !tokens[at].quoted && FILLERS.has(tokens[at].word)) && places.length < shown.length) return;
    const rects = places.flatMap((at) => shown[at].rect ?? []);
    const share = places.length / shown.length;
    claims.push({
      used,
      score: 0.35 + 0.45 * share + 0.03 * Math.min(6, used.length) - penalty,
      whole: share === 1,
      rect: share < 1 && rects.length > 0 ? boundsOf(rects) : undefined,
    });
  };
  asked.forEach((word, start) => {
    for (let from = stems.indexOf(word); from >= 0; from = stems.indexOf(word, from + 1)) {
      const [used, places] = [[start], [from]];
      add([...used], [...places], 0);
      for (let next = start + 1, skipped = 0; next < asked.length; next++) {
        const place = stems.indexOf(asked[next], places[places.length - 1] + 1);
        if (place < 0) break;
        skipped += place - places[places.length - 1] - 1;
        // Leaving out a word of substance would name something else.
        if (stems.slice(places[places.length - 1] + 1, place).some((each) => each.length > 3)) break;
        used.push(next);
        places.push(place);
        add([...used], [...places], 0.05 * skipped);
      }
    }
    // "login" for "Log in", and the reverse.
    if (stems.length > 1 && word === stems.join('')) add([start], [...stems.keys()], 0.05);
    if (stems.length === 1 && word + asked[start + 1] === stems[0]) add([start, start + 1], [0], 0.05);
  });
  return claims;
}

function iconClaims(tokens: Token[], { icons }: Element): Claim[] {
  const asksForIcon = tokens.some(({ word }) => NOUNS.get(word)?.roles.slice(0, 2).includes('icon'));
  return icons.flatMap(([name, chance]) => {
    const known = (ICON_WORDS[name] ?? []).map((words) => wordsIn(words).map(stem));
    const has = (word: string): boolean => tokens.some((token) => stem(token.word) === word);
    const said = known.filter((words) => words.every(has));
    const used = [...tokens.keys()].filter((at) => said.flat().includes(stem(tokens[at].word)));
    const score = (said[0] === known[0] ? 0.34 : 0.19) + 0.4 * chance + 0.03 * used.length;
    // The noun may be one of the icon's words too, as in "three-dot menu".
    const subsets = [
      used,
      ...used
        .filter((at) => used.length > 1 && NOUNS.has(tokens[at].word))
        .map((noun) => used.filter((at) => at !== noun)),
    ];
    return used.length > 0 && chance > (asksForIcon ? 0.12 : 0.3)
      ? subsets.map((each) => ({ used: each, score, whole: true }))
      : [];
  });
}

interface Parts {
  /** The nouns that name the thing itself; the last says most. */
  nouns: [string, Noun][];
  others: Token[];
}

/** Undefined when the words go on to name a second thing, which a relation must find. */
function takeNouns(rest: Token[]): Parts | undefined {
  const parts: Parts = { nouns: [], others: [] };
  let joiner = '';
  for (let at = 0; at < rest.length; at++) {
    const { word, quoted } = rest[at];
    const name = quoted
      ? undefined
      : [`${word} ${rest[at + 1]?.word}`, word, word.replace(/s$/, '')].find((each) => NOUNS.has(each));
    const noun = name && NOUNS.get(name);
    if (!quoted && word === 'of' && /^(left|right)$/.test(rest[at - 1]?.word) && rest[at - 2]?.word === 'the')
      return undefined;
    if (!quoted && /^(in|of|on|at|for|with)$/.test(word) && parts.nouns.length > 0) joiner = word;
    if (name && noun && !joiner) parts.nouns.push([name, noun]);
    else if (name && joiner !== 'with' && name !== 'page') return undefined;
    if (name?.includes(' ')) at++;
    else if (!name || POSITIONS.has(name)) parts.others.push(rest[at]);
  }
  return parts;
}

/** How well a noun suits an element: from 0.25 down, or undefined if it cannot mean it. */
function nounScore([name, { roles, exclusive }]: [string, Noun], element: Element, claim: Claim): number | undefined {
  if (NUMERIC_NOUNS.includes(name) && !/\d/.test(element.text)) return undefined;
  const rank = roles.indexOf(element.role);
  const named = claim.used.length > 0;
  const isPlainText = element.words.length > 0 && !isControl(element);
  // A title stands for its card or section, and a text for a field whose outline could not be seen.
  if (rank < 0)
    return named && isPlainText && claim.whole && name !== 'icon' && !roles.includes('bar')
      ? roles.includes('group')
        ? 0.1
        : -0.3
      : undefined;
  if (rank === 0) return 0.25;
  if (!exclusive) return 0.2 - 0.02 * rank;
  if (isPlainText && !claim.whole) return undefined;
  return element.role === 'icon' && named ? 0.15 : named ? 0 : -0.15;
}

function complete(tokens: Token[], element: Element, claim: Claim, by: Fit['by'], context: string[]): Fit | undefined {
  const parts = takeNouns(tokens.filter((_, at) => !claim.used.includes(at)));
  if (!parts) return undefined;
  const { nouns, others } = parts;
  let score = claim.score;
  const positions: string[] = [];
  for (const { word, quoted } of others) {
    if (context.includes(stem(word))) score += 0.3;
    else if (quoted) return undefined;
    else if (POSITIONS.has(word)) positions.push(word);
    else if (COLOUR_NAMES.includes(word)) {
      const colour = element.fill ?? element.ink;
      if (colour === undefined || !isColoured(colour, word)) return undefined;
      score += 0.2;
    } else if (/^(un)?checked$|^(selected|disabled)$/.test(word)) {
      if (
        !(word === 'unchecked'
          ? element.checked === false
          : word === 'disabled'
            ? element.disabled
            : element.checked || element.selected)
      )
        return undefined;
    } else if (!FILLERS.has(word)) return undefined;
  }
  const lead = nouns.at(-1)?.[0] === 'footer' ? nouns[0] : nouns.at(-1);
  const suits = lead && nounScore(lead, element, claim);
  // "Dialog" in "dialog title" says where it is, but "name" in "name field" is a word that it must show.
  const isAside = ([name, { roles }]: [string, Noun]): boolean =>
    name === lead?.[0] || isRegion({ role: roles[0] }) || roles.includes(element.role);
  if (lead ? suits === undefined || !nouns.every(isAside) : claim.used.length === 0 && score <= 0.2) return undefined;
  const rect = claim.rect && !isControl(element) && lead?.[0] !== 'paragraph' ? claim.rect : element;
  // "New Tab" is all of one label, and beats a tab called "News".
  const showsNoun =
    by === 'text' && claim.whole && claim.used.length > 1 && NOUNS.has(tokens[claim.used[claim.used.length - 1]].word);
  return {
    score: score + (suits ?? (showsNoun ? 0.25 : 0) + (isControl(element) ? 0.05 : 0)),
    rect,
    by,
    positions,
    noun: lead?.[0],
  };
}

/** Every word must be accounted for, so that a near miss is no match. `context` is more that it may be called. */
export function describes(tokens: Token[], element: Element, context: string[] = []): Fit | undefined {
  const own = element.words.flatMap((rect) => wordsIn(rect.text).map((word) => ({ word, rect })));
  const label = wordsIn(element.label ?? '').map((word) => ({ word }));
  const around = [...context, ...(own.length > 0 ? label.map(({ word }) => word) : [])].map(stem);
  const fits = [
    ...(isRegion(element) ? [] : [...textClaims(tokens, own), ...textClaims(tokens, label)]).map((claim) =>
      complete(tokens, element, claim, 'text', around),
    ),
    ...[...iconClaims(tokens, element), { used: [], score: 0.2 }].map((claim) =>
      complete(tokens, element, claim, 'layout', context.map(stem)),
    ),
  ];
  return fits.reduce((best, fit) => (fit && fit.score > (best?.score ?? -1) ? fit : best), undefined);
}
