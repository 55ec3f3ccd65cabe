import { join } from 'node:path';
import type { Bench } from './bench.js';
import { terminalLines } from './content.js';
import { timed } from './measure.js';
import { shoot } from './pictures.js';
import { Random } from './random.js';
import { SceneBuilder } from './scenes.js';

/** Whether time and the worker's memory grow any faster than the page. */
export async function tall({ folder, seed, vision }: Bench): Promise<void> {
  const pages = [60, 60, 60, 600].map((lines, at) => ({
    lines,
    path: join(folder, `tall-${at}.png`),
    ratio: 1,
    html: new SceneBuilder(new Random(seed)).terminal(terminalLines(new Random(seed + at), lines)).html,
  }));
  await shoot(pages);
  const own = vision();
  const rows = [];
  for (const { lines, path } of pages) {
    const { ms } = await timed(() => own.inspect({ path }));
    rows.push({ lines, ms: Math.round(ms), 'worker, MB': (await own.status()).result.memoryMb });
  }
  console.table(rows.slice(-2));
}
