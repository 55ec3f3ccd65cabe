import { join } from 'node:path';
import { shoot } from './pictures.js';
import { Random } from './random.js';
import { SceneBuilder } from './scenes.js';

export const SIZES = {
  small: { viewport: { width: 900, height: 500 }, ratio: 1 },
  '1080p': { viewport: { width: 1920, height: 1080 }, ratio: 1 },
  '4K': { viewport: { width: 1920, height: 1080 }, ratio: 2 },
};

export interface Screen {
  path: string;
  /** The same screen after a small edit. */
  otherPath: string;
  /** Its middle quarter. */
  box: number[];
}

const EDITS = [
  'document.querySelector("h1,span").style.color="#dc2626"',
  'Object.assign([...document.querySelectorAll("span")].at(-1).style,{position:"relative",left:"8px"})',
  'document.querySelector("h1,span").textContent="Renamed"',
];

/** Every screen differs from every other, so that no timed call is answered from a cache. */
export async function drawScreens(
  folder: string,
  size: keyof typeof SIZES,
  count: number,
  seed: number,
): Promise<Screen[]> {
  const random = new Random(seed);
  const { viewport, ratio } = SIZES[size];
  const box = [0.25, 0.25, 0.75, 0.75].map((share, at) => share * ratio * (at % 2 ? viewport.height : viewport.width));
  const screens = random.some(count, (at) => ({
    path: join(folder, `${size}-${seed}-${at}.png`),
    otherPath: join(folder, `${size}-${seed}-${at}-later.png`),
    html: new SceneBuilder(random)[size === 'small' ? 'terminal' : at % 2 ? 'page' : 'window']().html,
    box,
  }));
  await shoot(
    screens.flatMap(({ path, otherPath, html }, at) => [
      { html, path, ratio, viewport },
      { html: `${html}<script>${EDITS[at % EDITS.length]}</script>`, path: otherPath, ratio, viewport },
    ]),
  );
  return screens;
}

export const argumentsFor = ({ path, otherPath, box }: Screen): Record<string, Record<string, unknown>> => ({
  inspect: { path },
  ocr: { path },
  detect: { path, target: 'button' },
  point: { path, target: 'the search icon' },
  metadata: { path },
  crop: { path, bbox: String(box) },
  zoom: { path, region: String(box) },
  colors: { path },
  diff: { path, otherPath },
  annotate: { path, boxes: JSON.stringify([{ x1: box[0], y1: box[1], x2: box[2], y2: box[3], label: 'here' }]) },
  status: {},
});
