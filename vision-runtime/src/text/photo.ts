import { readFile } from 'node:fs/promises';
import { openWithSharp } from '../image/formats.js';
import { withRawImage } from '../model/raw-image.js';
import { type Canvas, distance } from '../pixels/colour.js';
import { Runs } from '../pixels/runs.js';
import { sum } from '../statistics.js';
import { paddleKit, type Ribbon, recognise, type TextContext } from './paddle.js';
import type { Phrase } from './phrases.js';

const PATCH = 8;
const LONGEST_SIDE = 1280;
const SHORTEST_LONG_SIDE = 640;
// PP-OCR's thresholds for a pixel and for a whole region, out of 255, and how far its regions were shrunk in training.
const [TEXT_PIXEL, TEXT_REGION, UNSHRINK] = [76, 140, 1.6];

/** Screens are mostly patches of one exact colour; a camera's noise leaves few. */
export function isGrainy({ width, height, colours }: Canvas): boolean {
  const step = Math.max(PATCH, Math.floor(Math.sqrt(width * height) / 60));
  let [patches, flat] = [0, 0];
  for (let y = 0; y + PATCH < height; y += step) {
    for (let x = 0; x + PATCH < width; x += step, patches++) {
      const corner = y * width + x;
      // Two sides of a patch. A gradient is flat along one of them.
      const isEven = (stride: number): boolean =>
        [1, 3, 5, PATCH].every((at) => distance(colours[corner], colours[corner + at * stride]) === 0);
      if (isEven(1) || isEven(width)) flat++;
    }
  }
  return patches > 50 && flat < 0.4 * patches;
}

/** The turned rectangle around one region of the detector's map. */
function ribbonAround(points: [number, number][]): Ribbon {
  const [x, y] = [0, 1].map((axis) => sum(points.map((point) => point[axis])) / points.length);
  const moment = (a: number, b: number): number => sum(points.map(([px, py]) => (px - x) ** a * (py - y) ** b));
  const [xx, yy, xy] = [moment(2, 0), moment(0, 2), moment(1, 1)];
  const tilt = 0.5 * Math.atan2(2 * xy, xx - yy);
  // A lone letter or a stack of them has no direction to go by.
  const angle = Math.hypot(xx - yy, 2 * xy) > 0.4 * (xx + yy) && Math.abs(tilt) < 1.2 ? tilt : 0;
  const extent = (dx: number, dy: number): number =>
    1 + 2 * points.reduce((most, [px, py]) => Math.max(most, Math.abs((px - x) * dx + (py - y) * dy)), 0);
  const [length, thickness] = [extent(Math.cos(angle), Math.sin(angle)), extent(-Math.sin(angle), Math.cos(angle))];
  const margin = (UNSHRINK * length * thickness) / (length + thickness);
  return { x: x + 0.5, y: y + 0.5, length: length + margin, thickness: thickness + margin, angle };
}

function ribbonsIn(chances: Uint8Array, width: number, height: number): Ribbon[] {
  const runs = new Runs();
  for (let y = 0; y < height; y++) runs.addAbove(TEXT_PIXEL, chances, width, 0, width, y);
  runs.connect();
  const regions = new Map<number, [number, number][]>();
  for (let run = 0; run < runs.count; run++) {
    const points = regions.get(runs.root(run)) ?? [];
    for (let x = runs.x1[run]; x < runs.x2[run]; x++) points.push([x, runs.y[run]]);
    regions.set(runs.root(run), points);
  }
  const isText = (points: [number, number][]): boolean =>
    points.length > 20 && sum(points.map(([x, y]) => chances[y * width + x])) > TEXT_REGION * points.length;
  return [...regions.values()].filter(isText).map(ribbonAround);
}

async function findRibbons(canvas: Canvas, context: TextContext): Promise<Ribbon[]> {
  const { workers, installer, store } = context;
  const [, source] = await installer.ensure(paddleKit(workers), context);
  const longest = Math.max(canvas.width, canvas.height);
  const scale = Math.min(LONGEST_SIDE, Math.max(SHORTEST_LONG_SIDE, longest)) / longest;
  const [width, height] = [canvas.width, canvas.height].map((side) => Math.max(1, Math.round(side * scale)));
  // The detector takes sides that divide by 32.
  const [right, bottom] = [width, height].map((side) => -side & 31);
  const { buffer, byteOffset, byteLength } = canvas.colours;
  const image = await openWithSharp({ ...canvas, data: new Uint8Array(buffer, byteOffset, byteLength) });
  const found = await withRawImage(
    image.removeAlpha().resize(width, height, { fit: 'fill' }).extend({ right, bottom, extendWith: 'copy' }),
    store,
    async (raw) => {
      await workers.light.request('find_text', { network: 'text_detector', source, ...raw }, context);
      return ribbonsIn(await readFile(raw.file), raw.width, raw.height);
    },
  );
  return found.map(({ x, y, length, thickness, angle }) => ({
    x: x / scale,
    y: y / scale,
    length: length / scale,
    thickness: thickness / scale,
    angle,
  }));
}

/** The lettering in a photograph, found and read by PP-OCR. */
export async function readPhoto(canvas: Canvas, context: TextContext): Promise<Phrase[]> {
  const ribbons = await findRibbons(canvas, context);
  return (await recognise(canvas, ribbons, context)).flatMap((characters, at): Phrase[] => {
    if (sum(characters.map(({ confidence }) => confidence)) <= 0.75 * characters.length) return [];
    const { x, y, length, thickness, angle } = ribbons[at];
    const [cosine, sine] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
    const [dx, dy] = [(length * cosine + thickness * sine) / 2, (length * sine + thickness * cosine) / 2];
    characters[0].spaceBefore = true;
    return [
      {
        x1: x - dx,
        y1: y - dy,
        x2: x + dx,
        y2: y + dy,
        baseline: y + 0.3 * thickness,
        ascent: 0.6 * thickness,
        characters,
        cell: 0,
      },
    ];
  });
}
