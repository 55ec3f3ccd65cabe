// Resolves a phrase such as "the dropdown in the row for Ada" to what was measured.
import { boundsOf, contains, type Rect } from '../image/rect.js';
import { UNREAD } from '../text/compose.js';
import { describes, type Found, LONGEST_PHRASE, stem, type Token, tokenise, wordsIn } from './describes.js';
import { type Element, isControl, isRegion, type Layout } from './element.js';
import { ICON_WORDS } from './icons.js';
import { follow } from './instructions.js';
import { centreOf } from './lettering.js';
import { closeness, columnHead, regionAround, standing } from './relations.js';
import { COLOUR_NAMES } from './tints.js';
import { FILLERS, NOUNS, POSITIONS, RELATIONS, type Relation, VERBS } from './vocabulary.js';

const MOST_ANCHORS = 4;
/** Matches this far below the best are not offered. */
const RIVAL_MARGIN = 0.12;

export interface Grounding {
  status: 'found' | 'absent' | 'unknown';
  found: Found[];
  /** When nothing matches, what shares the most words with the phrase. */
  closest: Element[];
}

const byScore = (a: Found, b: Found): number => b.score - a.score;
const isSubstance = ({ word, quoted }: Token): boolean =>
  quoted || !(FILLERS.has(word) || NOUNS.has(word) || POSITIONS.has(word) || COLOUR_NAMES.includes(word));

/** Applies words such as "left" and "second" among the matches that are otherwise as good. */
function placed(matches: Found[]): Found[] {
  const best = Math.max(...matches.map(({ score }) => score));
  const rivals = matches.filter(({ score }) => score > best - 0.2).map(({ rect }) => rect);
  return matches.map((match) =>
    match.positions.length > 0 && rivals.includes(match.rect)
      ? { ...match, score: match.score + 0.3 * standing(match.rect, match.positions, rivals), positions: [] }
      : match,
  );
}

class Resolver {
  private readonly known = new Map<string, Found[]>();

  constructor(private readonly layout: Layout) {}

  /** Tries the words as one description, and split at each relation, since labels hold words like "in" too. */
  resolve(tokens: Token[]): Found[] {
    const key = JSON.stringify(tokens);
    let matches = this.known.get(key);
    if (matches) return matches;
    // "The button left of Delete" is not the Delete button, on the left.
    const side = tokens.findIndex(({ word }, at) => /^(left|right)$/.test(word) && tokens[at + 1]?.word === 'of');
    const isBeside = side > 0 && tokens.slice(side + 2).some(isSubstance);
    matches = placed(
      this.described(tokens).filter(({ positions }) => !(isBeside && positions.includes(tokens[side].word))),
    );
    for (let at = 1; at < tokens.length - 1; at++) {
      const says = ([words]: [string, Relation]): boolean =>
        words.split(' ').every((word, step) => tokens[at + step]?.word === word && !tokens[at + step].quoted);
      const [words, relation] = RELATIONS.find(says) ?? [];
      if (words && relation)
        matches.push(
          ...placed(this.related(tokens.slice(0, at), relation, tokens.slice(at + words.split(' ').length))),
        );
    }
    matches = matches
      .sort(byScore)
      .filter(({ element }, at, all) => all.findIndex((other) => other.element === element) === at);
    this.known.set(key, matches);
    return matches;
  }

  private described(tokens: Token[], among = this.layout.elements, context = (_: Element): string[] => []): Found[] {
    const dialog = this.layout.elements.find(({ role }) => role === 'dialog');
    return among.flatMap((element) => {
      const fit = describes(tokens, element, context(element));
      const behindDialog = dialog && !contains(dialog, centreOf(element));
      return fit ? [{ ...fit, element, score: fit.score - (behindDialog ? 0.15 : 0) }] : [];
    });
  }

  /** The area that an anchor stands for: a title means its card. */
  private areaFor({ element, rect, noun = '' }: Found, relation: Relation): Rect {
    const meansRegion = NOUNS.get(noun)?.roles.includes('group') || relation === 'inside';
    return (meansRegion && !isRegion(element) && !isControl(element) && regionAround(element, this.layout)) || rect;
  }

  private related(head: Token[], relation: Relation, tail: Token[]): Found[] {
    const { layout } = this;
    if (relation === 'purpose') return this.forPurpose(head, tail);
    if (relation === 'between') return this.between(head, tail);
    const all = this.resolve(
      relation === 'row' ? tail.filter(({ word, quoted }, at) => quoted || at > 0 || word !== 'from') : tail,
    );
    const anchors = all.filter(({ score }) => score > all[0].score - RIVAL_MARGIN).slice(0, MOST_ANCHORS);
    const matches = anchors.flatMap((anchor) => {
      const area = this.areaFor(anchor, relation);
      // "The delete button for Ada" is in her row, and "the close button of a card" is nearest to its title.
      const how = relation === 'inside' && anchor.noun === 'row' ? 'row' : relation;
      const near = new Map(
        layout.elements.map((each) => [each, closeness(each, how, how === 'row' ? anchor.rect : area, layout)]),
      );
      const among = layout.elements.filter((each) => near.get(each) !== undefined);
      return this.described(head, among, (each) =>
        how === 'row' ? columnHead(each, layout).flatMap(wordsIn) : [],
      ).map((match): Found => {
        const level =
          how === 'inside' && area !== anchor.rect ? (closeness(match.element, 'row', anchor.rect, layout) ?? 0) : 0;
        const positions = [...match.positions, ...(tail.some(({ word }) => word === 'footer') ? ['bottom'] : [])];
        return {
          ...match,
          positions,
          by: 'layout',
          score: match.score + 0.35 * (near.get(match.element) ?? 0) + 0.05 * level + 0.1 * (anchor.score - 0.5),
        };
      });
    });
    // A place such as "the pagination" may have no outline to find.
    const unplaced =
      tail.some(isSubstance) || !head.some(isSubstance)
        ? []
        : this.described(head).map((match) => ({
            ...match,
            score: match.score - 0.1,
            positions: [...match.positions, ...tail.map(({ word }) => word).filter((word) => POSITIONS.has(word))],
          }));
    return matches.length > 0 ? matches : unplaced;
  }

  private between(head: Token[], tail: Token[]): Found[] {
    const and = tail.findIndex(({ word, quoted }) => word === 'and' && !quoted);
    const [firsts, seconds] = [tail.slice(0, and), tail.slice(and + 1)].map((part) =>
      and > 0 ? this.resolve(part).slice(0, MOST_ANCHORS) : [],
    );
    const spans = firsts.flatMap((first) => seconds.map((second) => [first.rect, second.rect]));
    return spans.flatMap((ends) => {
      const span = boundsOf(ends);
      const among = this.layout.elements.filter(
        (each) => contains(span, centreOf(each)) && !ends.some((end) => contains(end, centreOf(each))),
      );
      return this.described(head, among).map((match) => ({
        ...match,
        by: 'layout' as const,
        score: match.score + 0.5 / among.length,
      }));
    });
  }

  /** "The arrow that collapses the sidebar": what follows only helps to choose. */
  private forPurpose(head: Token[], tail: Token[]): Found[] {
    const [place] = this.resolve(tail.slice(1));
    return this.resolve(head).map((match) => ({
      ...match,
      score: match.score + 0.2 * overlap(tail, match.element) + (place && contains(place.rect, match.rect) ? 0.2 : 0),
    }));
  }
}

/** The share of the words of substance that an element shows, or that name its icon. */
function overlap(tokens: Token[], { text, label = '', icons }: Element): number {
  const own = new Set(
    [text, label, ...icons.filter(([, chance]) => chance > 0.3).flatMap(([name]) => ICON_WORDS[name] ?? [])]
      .flatMap(wordsIn)
      .map(stem),
  );
  const wanted = tokens.filter(({ word }) => !FILLERS.has(word));
  return wanted.filter(({ word }) => own.has(stem(word))).length / (wanted.length || 1);
}

/** Whether everything that the phrase could mean is a kind of thing that we can see. */
function couldBeSeen(tokens: Token[], { partlySeen, elements, unit }: Layout): boolean {
  const nouns = tokens.flatMap(({ word, quoted }) => (quoted ? [] : (NOUNS.get(word)?.roles[0] ?? [])));
  if (elements.some(({ text, x1, x2 }) => text.includes(UNREAD) && x2 - x1 > 2.5 * unit)) return false;
  if (nouns.includes('icon')) {
    const names = new Set(Object.values(ICON_WORDS).flat().flatMap(wordsIn).map(stem));
    return (
      tokens.filter(isSubstance).every(({ word }) => names.has(stem(word))) ||
      !elements.some(({ role, text }) => role === 'image' || (role === 'icon' && !text))
    );
  }
  return !partlySeen || tokens.some(({ quoted }) => quoted) || nouns.some((role) => role !== 'image');
}

/** With `instructions`, a sentence that says what to do is matched loosely, and with low confidence. */
export function ground(phrase: string, layout: Layout, instructions = false): Grounding {
  const resolver = new Resolver(layout);
  const [whole, bare] = [phrase, phrase.trim().replace(VERBS, '')].map((each) =>
    tokenise(each).slice(0, LONGEST_PHRASE),
  );
  const direct = resolver.resolve(whole);
  const matches = direct.length > 0 ? direct : resolver.resolve(bare);
  // A sentence can fit part of a longer text by chance, or have its verb taken for an icon's name.
  const isLiteral = direct[0]?.by === 'text' && overlap(whole, direct[0].element) === 1 && direct[0].score > 0.8;
  const isDescription =
    isLiteral || (direct.length === 0 && matches.length > 0 && matches[0].rect === matches[0].element);
  const aimed = instructions && !isDescription ? follow(phrase, layout) : [];
  if (
    aimed.length > 0 &&
    (matches.length === 0 || !whole.some(({ word }) => NOUNS.get(word)?.exclusive || word === 'icon'))
  )
    return { status: 'found', found: aimed, closest: [] };
  if (matches.length > 0)
    return {
      status: 'found',
      found: matches.filter(({ score }) => score > matches[0].score - RIVAL_MARGIN),
      closest: [],
    };
  const shared = layout.elements
    .map((element) => ({ element, share: overlap(whole, element) }))
    .filter(({ share }) => share > 0);
  const closest = shared
    .sort((a, b) => b.share - a.share || a.element.words.length - b.element.words.length)
    .slice(0, 5)
    .map(({ element }) => element);
  return { status: couldBeSeen(whole, layout) ? 'absent' : 'unknown', found: [], closest };
}
