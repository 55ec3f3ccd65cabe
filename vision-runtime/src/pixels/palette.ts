import type { Pixels } from '../image/decode.js';
import { hexOf, lumaOf, wordsOf } from './colour.js';

const MOST_COLOURS = 8;
/** A rarer shade, such as the soft edge of a letter, counts towards the commonest shade near it. */
const OWN_ENTRY = 0.005;
const SLOTS = 1 << 16;
const [DARK_BELOW, BRIGHT_FROM] = [85, 171];

export interface Colours {
  palette: { hex: string; share: number }[];
  luminance: { dark: number; mid: number; bright: number };
  average: [number, number, number];
}

/** Each channel's top three bits. */
const familyOf = (colour: number): number => ((colour >> 5) & 7) | ((colour >> 10) & 56) | ((colour >> 15) & 448);

/** Exact counts for as many colours as a screen has. A photograph's surplus goes to a shade of the same family. */
class Histogram {
  readonly colours = new Int32Array(SLOTS);
  readonly counts = new Uint32Array(SLOTS);
  private readonly standIns = new Int32Array(512).fill(-1);
  private used = 0;

  add(colour: number, count: number): void {
    let slot = Math.imul(colour, 0x9e3779b1) >>> 16;
    while (this.counts[slot] !== 0 && this.colours[slot] !== colour) slot = (slot + 1) & (SLOTS - 1);
    if (this.counts[slot] === 0) {
      const family = familyOf(colour);
      // Flat areas keep their exact colour for longer than specks do.
      if (this.used > SLOTS / (count < 4 ? 4 : 2) && this.standIns[family] >= 0) slot = this.standIns[family];
      else {
        this.used++;
        this.colours[slot] = colour;
        if (this.standIns[family] < 0) this.standIns[family] = slot;
      }
    }
    this.counts[slot] += count;
  }
}

const rounded = (share: number): number => Math.round(share * 1e4) / 1e4;

function paletteOf({ colours, counts }: Histogram, total: number): Colours['palette'] {
  const entries: { colour: number; count: number }[] = [];
  const families = new Map<number, { colour: number; most: number; count: number }>();
  for (let slot = 0; slot < SLOTS; slot++) {
    const count = counts[slot];
    if (count === 0) continue;
    const colour = colours[slot];
    if (count >= OWN_ENTRY * total) {
      entries.push({ colour, count });
      continue;
    }
    const family = families.get(familyOf(colour)) ?? { colour, most: 0, count: 0 };
    if (count > family.most) Object.assign(family, { colour, most: count });
    family.count += count;
    families.set(familyOf(colour), family);
  }
  const ranked = [...entries, ...families.values()].sort((a, b) => b.count - a.count).slice(0, MOST_COLOURS);
  return ranked.map(({ colour, count }) => ({ hex: hexOf(colour), share: rounded(count / total) }));
}

/** Undefined when every pixel is transparent. */
export function measureColours(pixels: Pixels): Colours | undefined {
  const words = wordsOf(pixels);
  const histogram = new Histogram();
  const sums = new Float64Array(6);
  for (let at = 0; at < words.length; ) {
    const word = words[at];
    const start = at++;
    while (at < words.length && words[at] === word) at++;
    if (word >>> 24 === 0) continue;
    const count = at - start;
    histogram.add(word | 0xff000000, count);
    const luma = lumaOf(word);
    sums[luma < DARK_BELOW ? 0 : luma < BRIGHT_FROM ? 1 : 2] += count;
    sums[3] += count * (word & 255);
    sums[4] += count * ((word >> 8) & 255);
    sums[5] += count * ((word >> 16) & 255);
  }
  const total = sums[0] + sums[1] + sums[2];
  if (total === 0) return undefined;
  const [dark, mid, bright, red, green, blue] = sums.map((value) => value / total);
  return {
    palette: paletteOf(histogram, total),
    luminance: { dark: rounded(dark), mid: rounded(mid), bright: rounded(bright) },
    average: [Math.round(red), Math.round(green), Math.round(blue)],
  };
}
