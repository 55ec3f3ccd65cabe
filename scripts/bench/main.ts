// npm run bench -- [reading] [tall] [pixels] [reverse] [plugin] [interfaces]. SEED draws other pictures.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Vision } from '../../vision-runtime/src/index.js';
import { interfaces, plugin } from './interfaces.js';
import { PythonPeers } from './measure.js';
import { pixels, reverse } from './pixels.js';
import { reading } from './reading.js';
import { tall } from './tall.js';

process.env.SK_VISION_MODEL = 'none';
const { createVision } = await import(pathToFileURL(resolve('dist/index.js')).href);
const wanted = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'sk-vision-bench-'));
const newCache = (): string => mkdtempSync(join(folder, 'cache-'));
const peers = new PythonPeers();
const opened: Vision[] = [];

function vision(): Vision {
  const made: Vision = createVision({ cacheDir: newCache() });
  opened.push(made);
  return made;
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const [name, part] of Object.entries({ reading, tall, pixels, reverse, plugin, interfaces })) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    await part({ folder, seed: Number(process.env.SEED ?? 2027), peers, newCache, vision });
    await Promise.all(opened.splice(0).map((each) => each.close()));
  }
} finally {
  await peers.close();
  rmSync(folder, { recursive: true });
}
