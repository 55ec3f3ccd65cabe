import spec from '../../models/reader.json' with { type: 'json' };
import { splitWhere } from '../statistics.js';
import type { Character } from './decode.js';

type Script = keyof typeof spec.lookAlikes | 'latin';

const LOOK_ALIKES: Record<Script, Record<string, string | undefined>> = { ...spec.lookAlikes, latin: {} };
const PATTERNS: [Script, RegExp][] = [
  ['greek', /\p{Script=Greek}/u],
  ['cyrillic', /\p{Script=Cyrillic}/u],
  ['latin', /\p{Script=Latin}/u],
];

/** The first script that every letter of `word` can be written in, if one of them proves it. */
function scriptOf(word: Character[]): Script | undefined {
  const letters = word.map(({ text }) => text[0]);
  const shared = (letter: string): boolean =>
    letter in spec.lookAlikes.cyrillic || (letter in spec.lookAlikes.greek && letter < 'z');
  return PATTERNS.find(
    ([script, own]) =>
      letters.some((letter) => own.test(letter) && !shared(letter)) &&
      letters.every((letter) => own.test(letter) || LOOK_ALIKES[script][letter]),
  )?.[0];
}

/** The reader has one class for Latin `o`, Cyrillic `о` and Greek `ο`; the word, or else its neighbour, says which it is. */
export function restoreScripts(line: Character[]): void {
  if (!line.some(({ text }) => /[\u0370-\u04ff]/.test(text))) return;
  const isLetter = ({ text }: Character): boolean => /^\p{L}/u.test(text);
  const words = splitWhere(
    line,
    (character, word) => character.spaceBefore || isLetter(character) !== isLetter(word[0]),
  ).filter(([first]) => isLetter(first));
  const scripts = words.map(scriptOf);
  words.forEach((word, at) => {
    const around = [scripts.slice(0, at).findLast(Boolean), scripts.slice(at).find(Boolean)].filter(Boolean);
    const table = LOOK_ALIKES[scripts[at] ?? around.find((script) => script !== 'latin') ?? 'latin'];
    if (!scripts[at] && !word.every(({ text }) => table[text[0]])) return;
    for (const character of word)
      character.text = (table[character.text[0]] ?? character.text[0]) + character.text.slice(1);
  });
}
