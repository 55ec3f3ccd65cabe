import { clipped, padded, type Rect } from '../image/rect.js';
import { type Canvas, distance } from '../pixels/colour.js';
import { leastBy } from '../statistics.js';

const SAMPLED_ROWS = 60;

const channelsOf = (colour: number): number[] => [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255];

/** From 0 for grey to 255. */
export const chromaOf = (colour: number): number => Math.max(...channelsOf(colour)) - Math.min(...channelsOf(colour));

/** WCAG 2's contrast ratio. */
export function contrastOf(a: number, b: number): number {
  const [first, second] = [a, b].map((colour) => {
    const [red, green, blue] = channelsOf(colour).map((value) =>
      value / 255 <= 0.04045 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(first, second) / Math.min(first, second);
}

/** Each name's range of hues in degrees. They overlap, as people's words do. */
const HUES: Record<string, [number, number]> = {
  red: [-22, 16],
  orange: [12, 44],
  brown: [10, 45],
  yellow: [38, 68],
  green: [68, 170],
  teal: [158, 198],
  cyan: [170, 202],
  blue: [186, 252],
  purple: [245, 305],
  violet: [245, 305],
  pink: [-60, -8],
};

export const COLOUR_NAMES = [...Object.keys(HUES), 'white', 'black', 'grey', 'gray'];

export function isColoured(colour: number, name: string): boolean {
  const [red, green, blue] = channelsOf(colour);
  const brightest = Math.max(red, green, blue);
  if (chromaOf(colour) < 40)
    return name === 'white'
      ? brightest > 230
      : name === 'black'
        ? brightest < 75
        : /gr[ae]y/.test(name) && brightest > 55 && brightest < 245;
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  return name in HUES && [hue, hue + 360].some((each) => each >= HUES[name][0] && each <= HUES[name][1]);
}

function countInto(counts: Map<number, number>, colours: Int32Array, from: number, to: number): void {
  for (let at = from; at < to; ) {
    const start = at;
    while (at < to && colours[at] === colours[start]) at++;
    counts.set(colours[start], (counts.get(colours[start]) ?? 0) + at - start);
  }
}

function countsIn(canvas: Canvas, rect: Rect): [number, number][] {
  const { x1, y1, x2, y2 } = clipped(rect, canvas);
  const counts = new Map<number, number>();
  for (let y = y1; y < y2; y++) countInto(counts, canvas.colours, y * canvas.width + x1, y * canvas.width + x2);
  return [...counts];
}

const commonest = (counts: [number, number][]): number => leastBy(counts, ([, count]) => -count)?.[0] ?? 0;

export const fillOf = (canvas: Canvas, rect: Rect): number => commonest(countsIn(canvas, rect));

/** The commonest colour in some rows spread over the picture. */
export function usualColour(canvas: Canvas): number {
  const counts = new Map<number, number>();
  for (let y = 0; y < canvas.height; y += Math.ceil(canvas.height / SAMPLED_ROWS))
    countInto(counts, canvas.colours, y * canvas.width, (y + 1) * canvas.width);
  return commonest([...counts]);
}

/** The commonest colour in `around`, and the one in `rect` furthest from it: a thin stroke's true colour. */
export function inkAndPaper(canvas: Canvas, rect: Rect, around?: Rect): { ink: number; paper: number } {
  const counts = countsIn(canvas, padded(rect, 1));
  const paper = around ? fillOf(canvas, around) : commonest(counts);
  // A colour seen only once or twice is a fringe, or part of something else.
  const ink = leastBy(counts, ([colour, count]) => -distance(colour, paper) * (count > 2 ? 1 : 0.85))?.[0] ?? 0;
  return { ink, paper };
}
