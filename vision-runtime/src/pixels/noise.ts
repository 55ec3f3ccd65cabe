import pixelmatch from 'pixelmatch';
import { clipped, heightOf, padded, type Rect, widthOf } from '../image/rect.js';
import { quantile } from '../statistics.js';
import { cropOf, difference, lumaOf } from './colour.js';
import { type Comparison, clearMask, eachChanged, type Region } from './compare.js';

const TILE = 16;
const FEWEST_NOISY_TILES = 12;
/** What a lossy codec can do to a flat colour. */
const FLAT_DRIFT = 3;
/** About the size of a rounded corner. */
const SPECK_PIXELS = 64;
const NOISY_TOLERANCE = 24;

interface Tile extends Rect {
  /** The largest change of brightness, each way. */
  up: number;
  down: number;
  /** The largest change of a channel's mean. */
  drift: number;
  lumaDrift: number;
  /** How far its colours lie from its first, in whichever picture is flatter. */
  contrast: number;
}

function measureTile({ before, after }: Comparison, rect: Rect): Tile {
  const [old, now] = [before.colours, after.colours];
  const corner = rect.y1 * after.width + rect.x1;
  let [up, down, red, green, blue, oldContrast, newContrast] = [0, 0, 0, 0, 0, 0, 0];
  for (let y = rect.y1; y < rect.y2; y++) {
    for (let at = y * after.width + rect.x1, end = at + widthOf(rect); at < end; at++) {
      const a = old[at];
      const b = now[at];
      if (a !== old[corner]) oldContrast = Math.max(oldContrast, difference(a, old[corner]));
      if (b !== now[corner]) newContrast = Math.max(newContrast, difference(b, now[corner]));
      if (a === b) continue;
      const step = lumaOf(b) - lumaOf(a);
      if (step > up) up = step;
      else if (-step > down) down = -step;
      red += (b & 255) - (a & 255);
      green += ((b >> 8) & 255) - ((a >> 8) & 255);
      blue += ((b >> 16) & 255) - ((a >> 16) & 255);
    }
  }
  const drift = Math.max(Math.abs(red), Math.abs(green), Math.abs(blue)) / (widthOf(rect) * heightOf(rect));
  const lumaDrift = Math.abs(0.3 * red + 0.59 * green + 0.11 * blue) / (widthOf(rect) * heightOf(rect));
  return { ...rect, up, down, drift, lumaDrift, contrast: Math.min(oldContrast, newContrast) };
}

function changedTiles(comparison: Comparison): Tile[] {
  const { mask, rows, after } = comparison;
  const corners = new Set<number>();
  for (const y of rows) {
    const row = mask.subarray(y * after.width, (y + 1) * after.width);
    for (let x = row.indexOf(1); x >= 0; x = row.indexOf(1, x - (x % TILE) + TILE))
      corners.add((y - (y % TILE)) * after.width + x - (x % TILE));
  }
  return [...corners].map((corner) => {
    const [x1, y1] = [corner % after.width, Math.floor(corner / after.width)];
    return measureTile(comparison, clipped({ x1, y1, x2: x1 + TILE, y2: y1 + TILE }, after));
  });
}

/** Lossy compression leaves small errors of both signs wherever there is detail. If it shows, or a file is known to be `lossy`, this unmarks them. */
export function removeCompressionNoise(comparison: Comparison, lossy: boolean): boolean {
  const tiles = changedTiles(comparison);
  const errorOf = ({ up, down }: Tile): number => Math.max(up, down);
  const detailed = tiles.filter(({ contrast }) => contrast > 30);
  const ringing = detailed.filter(
    (tile) =>
      tile.up > 0 &&
      tile.down > 0 &&
      errorOf(tile) < 4 + 0.3 * tile.contrast &&
      tile.lumaDrift < 2 + 0.02 * tile.contrast,
  );
  if (lossy ? tiles.length === 0 : ringing.length < Math.max(FEWEST_NOISY_TILES, 0.4 * detailed.length)) return false;

  const worst = 6 + 1.8 * (ringing.length > 0 ? quantile(ringing.map(errorOf), 0.95) : 0);
  const { before, after, mask } = comparison;
  for (const tile of tiles) {
    // Colour is stored at half size and coarsely, so it strays much further than brightness does.
    const drifted =
      tile.lumaDrift > FLAT_DRIFT + 0.04 * tile.contrast || tile.drift > 3 * FLAT_DRIFT + 0.25 * tile.contrast;
    const floor = Math.min(worst, 10 + worst * (tile.contrast / 40));
    if (!drifted && errorOf(tile) <= floor) clearMask(comparison, tile);
    else {
      eachChanged(comparison, tile, (at) => {
        const [a, b] = [before.colours[at], after.colours[at]];
        mask[at] = Number(
          drifted ? difference(a, b) > 0.6 * tile.drift : Math.abs(lumaOf(a) - lumaOf(b)) > 0.7 * floor,
        );
      });
    }
  }
  comparison.tolerance = NOISY_TOLERANCE;
  return true;
}

/** True when the edges in a region were only smoothed differently, as two renderings of one page often are. */
export function isAntiAliasing(comparison: Comparison, region: Region): boolean {
  const { before, after, tolerance } = comparison;
  let [lighter, largest] = [0, 0];
  eachChanged(comparison, region, (at) => {
    largest = Math.max(largest, difference(before.colours[at], after.colours[at]));
    if (lumaOf(after.colours[at]) > lumaOf(before.colours[at])) lighter++;
  });
  const isSpeck = region.pixels <= SPECK_PIXELS;
  if (isSpeck && largest <= 2 * tolerance) return true;
  const bothWays = Math.abs(lighter / region.pixels - 0.5) < 0.4;
  if (largest > 100 || !(isSpeck || bothWays)) return false;
  const around = clipped(padded(region, 2), after);
  const [first, second] = [before, after].map((canvas) => cropOf(canvas, around).colours);
  if (isSpeck && first.some((colour) => difference(colour, first[0]) >= 3 * largest)) return true;
  const [a, b] = [first, second].map(({ buffer }) => new Uint8Array(buffer));
  return (
    bothWays && pixelmatch(a, b, undefined, widthOf(around), heightOf(around), { threshold: 0 }) < 0.4 * region.pixels
  );
}
