// Reads badly read segments again in other ways, and keeps a reading only if it is plainly surer.
import spec from '../../models/reader.json' with { type: 'json' };
import { clipped, heightOf, padded, widthOf } from '../image/rect.js';
import { type Canvas, cropOf, lumaOf } from '../pixels/colour.js';
import { leastBy, median, sum } from '../statistics.js';
import type { Ink } from './ink.js';
import type { Attempt } from './phrases.js';
import { partsOf, type Segment } from './segments.js';
import type { FoundText } from './strips.js';

const [DOUBTFUL, CONVINCING, GAIN] = [0.93, 0.88, 0.03];
const MOST_SEGMENTS = 80;
const SMALLER = 0.82;
const ILLEGIBLE = [spec.cjk, spec.otherScript];

const lettersOf = (attempts: Attempt[]): Attempt['characters'] =>
  attempts.flatMap(({ characters }) => characters).filter(({ text }) => text !== spec.notText);

/** The mean confidence. Being sure that something cannot be read is no better than half sure. */
function sureness(attempts: Attempt[]): number {
  const letters = lettersOf(attempts);
  return sum(letters.map(({ text, confidence }) => (ILLEGIBLE.includes(text) ? 0.5 : 1) * confidence)) / letters.length;
}

/** Only what is lighter than its surroundings, which leaves out the shadow of a label on a wallpaper. */
function unshadowed(segment: Segment, canvas: Canvas, light: Ink): Segment | undefined {
  const area = clipped(padded(segment, 2), canvas);
  const lumas = Array.from(cropOf(canvas, area).colours, lumaOf);
  const paper = median(lumas);
  let [darkest, peak] = [0, 0];
  lumas.forEach((luma, at) => {
    const [x, y] = [area.x1 + (at % widthOf(area)), area.y1 + Math.floor(at / widthOf(area))];
    light.levels[y * light.width + x] = Math.max(0, luma - paper);
    [darkest, peak] = [Math.max(darkest, paper - luma), Math.max(peak, luma - paper)];
  });
  return Math.min(darkest, peak) > 35 ? { ...segment, peak } : undefined;
}

function otherWays({ strip }: Attempt, light: Ink): FoundText[] {
  const { segment, baseline, ascent, ink, canvas } = strip;
  const smaller = { baseline, ascent: SMALLER * ascent };
  const ways: FoundText[] = [{ canvas, ink, segments: [{ ...segment, frames: [smaller] }] }];
  const parts = partsOf(segment, ascent);
  if (parts.length > 1) ways.push({ canvas, ink, segments: parts });
  const lit = unshadowed(segment, canvas, light);
  if (!lit) return ways;
  // A shadow makes its label look taller and lower than it is.
  const raised = { ...smaller, baseline: baseline - (1 - SMALLER) * 0.6 * ascent };
  for (const frame of [{ baseline, ascent }, raised])
    ways.push({ canvas, ink: light, segments: [{ ...lit, frames: [frame] }] });
  return ways;
}

export async function lookAgain(
  attempts: Attempt[],
  read: (found: FoundText[]) => Promise<Attempt[]>,
): Promise<Attempt[]> {
  const lights = new Map<Ink, Ink>();
  const doubtful = attempts
    .filter((attempt) => {
      const { segment } = attempt.strip;
      return widthOf(segment) > 1.5 * heightOf(segment) && sureness([attempt]) < DOUBTFUL;
    })
    .slice(0, MOST_SEGMENTS);
  const ways = new Map(
    doubtful.map((attempt) => {
      const { ink } = attempt.strip;
      const light = lights.get(ink) ?? { ...ink, levels: new Uint8Array(ink.levels.length) };
      lights.set(ink, light);
      return [attempt, otherWays(attempt, light)];
    }),
  );
  const again = await read([...ways.values()].flat());
  return attempts.flatMap((attempt) => {
    const readings = (ways.get(attempt) ?? [])
      .map(({ segments }) => again.filter(({ strip }) => segments.includes(strip.segment)))
      .filter((reading) => lettersOf(reading).length >= Math.max(3, 0.8 * lettersOf([attempt]).length));
    const best = leastBy(readings, (reading) => -sureness(reading));
    return best && sureness(best) > Math.max(CONVINCING, sureness([attempt]) + GAIN) ? best : [attempt];
  });
}
