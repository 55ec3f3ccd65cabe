import spec from '../../models/reader.json' with { type: 'json' };
import { heightOf, widthOf } from '../image/rect.js';
import type { Canvas } from '../pixels/colour.js';
import { leastBy, shareOf } from '../statistics.js';
import { type Character, isWide } from './decode.js';
import { recognise, type TextContext } from './paddle.js';
import type { Attempt } from './phrases.js';

const FULL_WIDTH_PUNCTUATION = /[\u3000-\u303f\uff00-\uff65]/;

export function holdsCjk({ characters }: Attempt): boolean {
  const marked = characters.filter(({ text, confidence }) => text === spec.cjk && confidence > 0.8).length;
  const against = characters.filter(({ text, confidence }) => text === spec.otherScript || confidence < 0.7).length;
  return marked > 1 && marked >= against;
}

/** PP-OCR drops most spaces around English words, and reads icons as letters. The screen reader saw both. */
function mend(read: Character[], seen: Character[], em: number): Character[] {
  const twin = ({ x }: Character): Character | undefined => leastBy(seen, (each) => Math.abs(each.x - x));
  const kept = read.filter(
    (character) => twin(character)?.text !== spec.notText || (isWide(character) && character.confidence > 0.9),
  );
  const spaces = seen.flatMap(({ x, spaceBefore }, at) => (spaceBefore && at > 0 ? [(x + seen[at - 1].x) / 2] : []));
  kept.forEach((character, at) => {
    const before = kept[at - 1];
    if (!before) return;
    const spaced = character.spaceBefore || spaces.some((x) => x > before.x && x <= character.x);
    const apart = character.x - before.x > 1.7 * em;
    const needsNone =
      FULL_WIDTH_PUNCTUATION.test(before.text + character.text) || (isWide(before) && isWide(character));
    character.spaceBefore = needsNone ? apart && spaced : spaced;
  });
  return kept;
}

/** Replaces the characters of Chinese and Japanese segments with what PP-OCR reads there. */
export async function readCjk(attempts: Attempt[], canvas: Canvas, context: TextContext): Promise<void> {
  const ribbons = attempts.map(({ strip: { segment } }) => ({
    x: (segment.x1 + segment.x2) / 2,
    y: (segment.y1 + segment.y2) / 2,
    length: widthOf(segment) + 0.5 * heightOf(segment),
    thickness: 1.3 * heightOf(segment),
    angle: 0,
  }));
  (await recognise(canvas, ribbons, context)).forEach((read, at) => {
    const attempt = attempts[at];
    if (shareOf(read, ({ confidence }) => confidence > 0.6) > 0.7)
      attempt.characters = mend(read, attempt.characters, attempt.strip.ascent / 0.85);
  });
}
