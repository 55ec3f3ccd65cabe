import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { Random } from './random.js';
import { type Scene, SceneBuilder } from './scenes.js';

export const KINDS = ['code', 'terminal', 'window', 'page'] as const;

export interface Sample extends Omit<Scene, 'html'> {
  kind: (typeof KINDS)[number];
  path: string;
}

export interface Shot {
  html: string;
  path: string;
  ratio: number;
  viewport?: { width: number; height: number };
}

export async function shoot(shots: Shot[]): Promise<void> {
  const executablePath = await which(process.env.CHROMIUM ?? 'chromium');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-background-networking'] });
  for (const { html, path, ratio, viewport = { width: 900, height: 100 } } of shots) {
    const page = await browser.newPage({ deviceScaleFactor: ratio, viewport });
    await page.setContent(html);
    await page.evaluate('document.fonts.ready');
    await page.screenshot({ path, fullPage: true, ...(path.endsWith('.jpg') && { quality: 80 }) });
    await page.close();
  }
  await browser.close();
}

/** Draws `count` pictures of each kind at several pixel ratios. Every eighth is a JPEG. */
export async function drawSamples(folder: string, count: number, seed: number): Promise<Sample[]> {
  await mkdir(folder, { recursive: true });
  const random = new Random(seed);
  const drawn = KINDS.flatMap((kind) =>
    random.some(count, (at) => {
      const path = join(folder, `${kind}-${at}.${at % 8 === 7 ? 'jpg' : 'png'}`);
      return { kind, path, ratio: random.pick([1, 1, 1.25, 1.5, 2]), ...new SceneBuilder(random)[kind]() };
    }),
  );
  await shoot(drawn);
  const samples = drawn.map(({ kind, path, blocks, labels }) => ({ kind, path, blocks, labels }));
  await writeFile(join(folder, 'labels.json'), JSON.stringify(samples));
  return samples;
}
