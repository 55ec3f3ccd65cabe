import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import type { ToolName } from '../../vision-runtime/src/index.js';
import type { Bench } from './bench.js';
import { medianMs, race, ratio, type Timed, timed } from './measure.js';
import { Random } from './random.js';
import { argumentsFor, drawScreens, type Screen } from './screens.js';

export async function pixels({ folder, seed, vision, peers }: Bench): Promise<void> {
  await execa('npm', ['install', '--prefix', folder, 'odiff-bin@4.5.0']);
  // Its own wrapper always writes a picture; the program alone only counts, and exits with 22 for a difference.
  const odiff: string = createRequire(join(folder, 'package.json'))('./node_modules/odiff-bin/binary.js').findBinary();
  const rivals: Partial<Record<ToolName, (screen: Screen) => Promise<Timed>>> = {
    colors: ({ path }) => peers.run('colors', path),
    crop: ({ path, box }) => peers.run('crop', path, box),
    zoom: ({ path, box }) => peers.run('crop', path, box, 2),
    annotate: ({ path, box }) => peers.run('annotate', path, box),
    diff: ({ path, otherPath }) => timed(() => execa(odiff, [path, otherPath], { reject: false })),
  };
  const rows = [];
  for (const size of ['1080p', '4K'] as const) {
    const screens = await drawScreens(folder, size, 10, seed);
    for (const [tool, peer] of Object.entries(rivals)) {
      const own = vision();
      const ours = (screen: Screen): Promise<Timed> =>
        timed(() => own[tool as ToolName](argumentsFor(screen)[tool] as never));
      await race(screens.slice(0, 3), { ours, peer });
      const runs = await race(screens.slice(3), { ours, peer });
      await own.close();
      rows.push({
        tool,
        size,
        ms: medianMs(runs.ours),
        peerMs: medianMs(runs.peer),
        timesAsFast: ratio(runs.peer, runs.ours),
      });
    }
  }
  console.log('The peer is odiff for diff, and Pillow for the rest');
  console.table(rows);
}

export async function reverse({ folder, seed, vision }: Bench): Promise<void> {
  const dir = join(folder, 'many');
  const random = new Random(seed);
  mkdirSync(dir);
  for (let at = 0; at < 10_000; at++) {
    const noise = Uint8Array.from(random.some(8 * 6 * 3, () => random.between(0, 255)));
    await sharp(noise, { raw: { width: 8, height: 6, channels: 3 } })
      .resize(320)
      .toFile(join(dir, `${at}.jpg`));
  }
  const own = vision();
  const search = (at: number): Promise<Timed> => timed(() => own.reverse({ path: join(dir, `${at}.jpg`), dir }));
  console.table({
    'reverse over 10,000 files, ms': { first: medianMs([await search(0)]), repeat: medianMs([await search(1)]) },
  });
}
