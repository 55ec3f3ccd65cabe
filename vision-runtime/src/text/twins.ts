import { boundsOf, type Rect } from '../image/rect.js';
import { leastBy, shareOf, splitWhere, sum } from '../statistics.js';
import type { Character } from './decode.js';
import { beforeWide, fitCell } from './grid.js';
import type { Ink } from './ink.js';
import type { Attempt } from './phrases.js';

const CLEAR_MAJORITY = 0.7;

interface Sighting {
  character: Character;
  /** The characters on either side. */
  context: string;
}

function shapeOf({ width, levels }: Ink, rect: Rect, baseline: number): number {
  let hash = Math.imul(rect.x2 - rect.x1, 8191) + rect.y1 - Math.round(baseline);
  for (let y = rect.y1; y < rect.y2; y++) {
    for (let at = y * width + rect.x1, end = y * width + rect.x2; at < end; at++)
      hash = Math.imul(hash ^ levels[at], 0x01000193) ^ (hash >>> 13);
  }
  return hash;
}

/** Files each character that has ink of its own under that ink's exact shape. */
function collect({ strip, characters }: Attempt, shapes: Map<number, Sighting[]>): void {
  const stacks = splitWhere(
    strip.segment.blobs.toSorted((a, b) => a.x1 - b.x1),
    (blob, stack) => stack.every(({ x2 }) => blob.x1 >= x2),
  );
  const slack = 0.2 * strip.ascent;
  let at = 0;
  for (const glyph of stacks.map(boundsOf)) {
    while (at < characters.length && characters[at].x < glyph.x1 - slack) at++;
    const character = characters[at];
    if (!character || character.x > glyph.x2 + slack || characters[at + 1]?.x < glyph.x2 + slack) continue;
    const shape = shapeOf(strip.ink, glyph, strip.baseline);
    const sighting = { character, context: `${characters[at - 1]?.text}${characters[at + 1]?.text}` };
    if (!shapes.get(shape)?.push(sighting)) shapes.set(shape, [sighting]);
  }
}

function settle(twins: Sighting[]): void {
  if (twins.every(({ character }) => character.text === twins[0].character.text && character.rivals.length === 0))
    return;
  // A word that repeats down a log repeats its mistake too, so each context has one vote.
  const voters = [...new Map(twins.map(({ character, context }) => [context + character.text, character])).values()];
  const votes = new Map<string, number>();
  for (const { text, confidence, rivals } of voters) {
    votes.set(text, (votes.get(text) ?? 0) + confidence);
    if (rivals[0]) votes.set(rivals[0], (votes.get(rivals[0]) ?? 0) + 1 - confidence);
  }
  const [winner, support] = leastBy([...votes], ([, each]) => -each) ?? ['', 0];
  const share = support / sum([...votes.values()]);
  if (voters.length < 3 || share < CLEAR_MAJORITY || !/^[!-~]$/.test(winner)) return;
  for (const { character } of twins) {
    const doubted = [character.text, ...character.rivals].filter((text) => text !== winner);
    character.rivals = share > 0.85 ? doubted.filter((text) => text.length > 1) : doubted;
    character.confidence = character.text === winner ? Math.max(character.confidence, share) : share;
    character.text = winner;
  }
}

/**
 * Identical pixels are the same character, so `1` in `v1` reads as it does in `2014`. This holds only in monospace
 * text: a sans-serif `I` and `l` may share every pixel.
 */
export function readTwinsAlike(attempts: Attempt[]): void {
  const cells = attempts.map(({ characters, strip }) => fitCell(beforeWide(characters), strip.ascent));
  const shapes = new Map<number, Sighting[]>();
  for (const attempt of attempts) collect(attempt, shapes);
  const monospace = new Set(attempts.flatMap(({ characters }, at) => (cells[at] ? characters : [])));
  for (const twins of shapes.values()) {
    if (shareOf(twins, ({ character }) => monospace.has(character)) > 0.4) settle(twins);
  }
}
