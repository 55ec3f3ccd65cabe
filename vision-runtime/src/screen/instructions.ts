// Finds where to click for a sentence such as "view the appearance settings", which names an aim rather than a thing.
import { distance } from 'fastest-levenshtein';
import { boundsOf } from '../image/rect.js';
import { leastBy, sum } from '../statistics.js';
import { UNREAD } from '../text/compose.js';
import { type Found, LONGEST_PHRASE, stem, type Token, tokenise, wordsIn } from './describes.js';
import { type Element, isControl, isRegion, type Layout, type Role } from './element.js';
import { ICON_WORDS } from './icons.js';
import { closeness, standing } from './relations.js';
import { COLOUR_NAMES, isColoured } from './tints.js';
import { ACTIONS, CATEGORIES, FILLERS, NOUNS, PLAIN_VERBS, POSITIONS, SMALL_WORDS, SYNONYMS } from './vocabulary.js';

/** After one of these, the words say where the thing is or what it is for. */
const ASIDE = /^(in|from|at|on|to|of|under|below|above|near|next|inside|within|so|that|which|located)$/;
const SIDE = /^(top|upper|bottom|lower|left|right)$/;
const LEAST_SCORE = 0.3;

interface Clue {
  word: string;
  weight: number;
  /** Part of the thing's name. Without it, a text or an icon is a near miss. */
  named: boolean;
  /** A text must show it, though an icon need not. */
  needed: boolean;
}

const isSmall = (word: string): boolean => FILLERS.has(word) || SMALL_WORDS.has(word);

/** From 0 to 1: the same word, another form of it, a misreading of it, or one that means the same. */
function likeness(asked: string, shown: string): number {
  // `stem` has already turned each i into an l.
  const [a, b] = [asked, shown].map((word) => stem(word).replace(/(?<=....)(e|ed|lng|lon|atlon|ate|al|ly)$/, ''));
  if (a === b) return stem(asked) === stem(shown) ? 1 : 0.85;
  if (Math.min(a.length, b.length) > 4 && (a.startsWith(b) || b.startsWith(a) || distance(a, b) === 1)) return 0.6;
  return SYNONYMS.some((words) => words.includes(asked) && words.includes(shown)) ? 0.6 : 0;
}

function cluesOf(sentence: string, tokens: Token[]): Clue[] {
  const capitals = new Set(
    wordsIn(
      sentence
        .slice(1)
        .match(/(?<!\p{L})\p{Lu}\p{L}+/gu)
        ?.join(' ') ?? '',
    ),
  );
  const start = tokens.findIndex(({ word, quoted }) => quoted || !(isSmall(word) || PLAIN_VERBS.has(word)));
  const isNoun = ({ word, quoted }: Token): boolean => !quoted && NOUNS.has(word);
  const isTelling = (token: Token): boolean =>
    !(isNoun(token) || isSmall(token.word) || CATEGORIES.has(token.word) || PLAIN_VERBS.has(token.word));
  const aside = tokens.findIndex(({ word, quoted }, at) => at > start && !quoted && ASIDE.test(word));
  const head = aside < 0 ? tokens : tokens.slice(0, aside);
  const namesControl = NOUNS.get(head[head.length - 1]?.word)?.exclusive && capitals.has(tokens[start]?.word);
  // "Click the Insert tab to add a table" names its target; "replace text in the document" does less so.
  const asideWeight =
    head.some(({ word, quoted }) => quoted || capitals.has(word)) || (start > 0 && head.some(isTelling)) ? 0.25 : 0.55;
  function weightOf(token: Token, at: number): number {
    const { word, quoted } = token;
    if (quoted || capitals.has(word)) return 1.4;
    if (isSmall(word) || POSITIONS.has(word) || (at < start && PLAIN_VERBS.has(word))) return 0.12;
    if ((isNoun(token) || CATEGORIES.has(word)) && tokens.some(isTelling)) return 0.4;
    if (/^(add|insert|create)$/.test(word)) return 0.75;
    if (at === 0) return 1.2;
    return tokens[at - 1].word === 'by' ? 1.5 : 1;
  }
  return tokens.map((token, at) => {
    const { word, quoted } = token;
    const inHead = at < head.length;
    const named = inHead && (quoted || Boolean(namesControl && at >= start && !isNoun(token)));
    return { word, weight: weightOf(token, at) * (inHead ? 1 : asideWeight), named, needed: named };
  });
}

function byText(clues: Clue[], shown: string[]): { score: number; places: number[] } {
  const claimed = new Set<number>();
  let [score, last] = [0, Number.NaN];
  for (const { word, weight, needed } of clues) {
    const fits = shown.map((each, at) => (claimed.has(at) ? 0 : likeness(word, each)));
    const fit = Math.max(0, ...fits);
    if (needed && fit < 0.6) return { score: 0, places: [] };
    const place = fits[last + 1] === fit ? last + 1 : fits.indexOf(fit);
    if (fit > 0) claimed.add(place);
    score += fit * weight * (place === last + 1 ? 1.3 : 1);
    last = fit > 0 ? place : isSmall(word) ? last : Number.NaN;
  }
  const unclaimed = shown.filter((word, at) => !claimed.has(at) && !isSmall(word) && word.length > 1).length;
  return { score: score * (0.25 + 0.75 / (1 + 0.45 * unclaimed)), places: [...claimed] };
}

function byIcon(clues: Clue[], { icons }: Element): number {
  const isSaid = (shown: string): boolean => clues.some(({ word }) => likeness(word, shown) > 0);
  const scores = icons.map(([name, chance]) => {
    const said = (ICON_WORDS[name] ?? []).map(wordsIn).filter((words) => words.every(isSaid));
    const fits = clues.map(({ word, weight }) => {
      const fit = (words: string[]): number =>
        Math.max(...words.map((shown) => likeness(word, shown))) * (words.join(' ') === name ? 0.95 : 0.8);
      return weight * Math.max(0, ...said.map(fit));
    });
    if (clues.some(({ named }, at) => named && fits[at] === 0)) return 0;
    const [best = 0, second = 0] = fits.sort((a, b) => b - a);
    return (best + 0.5 * second) * Math.sqrt(chance);
  });
  return Math.max(0, ...scores);
}

const wantedRole = (tokens: Token[]): Role | undefined =>
  ACTIONS.get(tokens[0].word) ??
  tokens.flatMap(({ word, quoted }) => (quoted ? [] : (NOUNS.get(word)?.roles[0] ?? [])))[0];

/** How well the role, colour and place that the sentence gives suit an element, as a factor. */
function suitability(tokens: Token[], role: Role | undefined, element: Element, { width, height }: Layout): number {
  const words = tokens.filter(({ quoted }) => !quoted).map(({ word }) => word);
  const isTinted = words.some(
    (word) => COLOUR_NAMES.includes(word) && isColoured(element.fill ?? element.ink ?? 0, word),
  );
  const sides = words.filter((word) => SIDE.test(word));
  const corners = [0, 1].map((end) => ({ x1: end * width, y1: end * height, x2: end * width, y2: end * height }));
  return (
    (element.role !== 'text' && element.role === role ? 1.3 : isControl(element) ? 1.02 : 1) *
    (isTinted ? 1.3 : 1) *
    (sides.length > 0 ? 0.7 + 0.5 * standing(element, sides, corners) : 1)
  );
}

function matchOf(clues: Clue[], element: Element): Found {
  const own = element.words
    .filter(({ text }) => !text.includes(UNREAD))
    .flatMap((rect) => wordsIn(rect.text).map((word) => ({ word, rect })));
  const text = byText(
    clues,
    own.map(({ word }) => word),
  );
  const label =
    byText(clues, wordsIn(element.label ?? '')).score *
    (element.role === 'input' || element.role === 'select' ? 0.9 : 1);
  const icon = own.length > 0 ? 0 : byIcon(clues, element) * (element.role === 'input' ? 0.8 : 1);
  const isPartOfText = !isControl(element) && text.places.length > 0;
  return {
    element,
    rect: isPartOfText ? boundsOf(text.places.map((at) => own[at].rect)) : element,
    by: text.score > icon ? 'text' : 'layout',
    positions: [],
    score: Math.max(text.score, label, icon),
  };
}

/** The likeliest thing to click, with a low score, or nothing if the phrase is no instruction. */
export function follow(sentence: string, layout: Layout): Found[] {
  const tokens = tokenise(sentence.trim().replace(/^please /i, '')).slice(0, LONGEST_PHRASE);
  const [verb] = tokens;
  if (!verb || verb.quoted || isSmall(verb.word) || POSITIONS.has(verb.word) || COLOUR_NAMES.includes(verb.word))
    return [];
  const clues = cluesOf(sentence.trim(), tokens);
  // A few bare words may be a label, and "Delete report" is not "Delete".
  if (!PLAIN_VERBS.has(verb.word) && !tokens.some(({ word }) => isSmall(word))) {
    if (tokens.some(({ word }) => NOUNS.get(word)?.exclusive || word === 'icon' || word === 'link')) return [];
    const isLabel = /^\p{Lu}.*[^.]$/u.test(sentence);
    for (const clue of clues) {
      clue.named ||= isLabel;
      clue.needed = clue.named || tokens.length < 3;
    }
  }
  const matches = layout.elements.filter((element) => !isRegion(element)).map((element) => matchOf(clues, element));
  const texts = matches.filter(({ by }) => by === 'text');
  const role = wantedRole(tokens);
  const scored = matches.map((match) => {
    const { element, score } = match;
    // The words beside it tell one plus from another, and name a switch that has no label of its own.
    const share =
      element.role === role && isControl(element) && role !== 'button'
        ? 1.2
        : match.by === 'layout' && score > 0
          ? 0.35 * Math.min(1, score)
          : 0;
    const beside = (share > 0 ? texts : []).map(
      (text) => text.score * (closeness(element, 'beside', text.element, layout) ?? 0),
    );
    const borrowed = share * Math.max(0, ...beside);
    return {
      ...match,
      score:
        (isControl(element) ? Math.max(score, borrowed) : score + borrowed) *
        suitability(tokens, role, element, layout),
    };
  });
  const best = leastBy(scored, ({ score }) => -score);
  const whole = sum(clues.map(({ weight }) => weight));
  return best && best.score > LEAST_SCORE ? [{ ...best, score: 0.6 * Math.min(1, best.score / whole) }] : [];
}
