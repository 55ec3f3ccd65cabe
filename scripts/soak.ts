// npm run soak -- [calls]. Mixed calls, eight at a time, while the worker is killed at random.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import sharp from 'sharp';
import { asVisionError } from '../vision-runtime/src/errors.js';
import { CACHE_MEGABYTES } from '../vision-runtime/src/image/store.js';
import { readSettings } from '../vision-runtime/src/settings.js';
import { median, sum } from '../vision-runtime/src/statistics.js';
import { Session } from '../vision-runtime/src/tools/session.js';
import { type ToolName, tools } from '../vision-runtime/src/tools/table.js';
import { Random } from './bench/random.js';

const CALLS = Number(process.argv[2] ?? 2000);
const AT_ONCE = 8;
const CASES: [ToolName, string, object][] = [
  ['ocr', 'terminal', { kind: 'error' }],
  ['ocr', 'editor', { kind: 'code' }],
  ['inspect', 'web-page', {}],
  ['detect', 'editor', { target: 'Help' }],
  ['point', 'web-page', { target: 'the search field' }],
  ['diff', 'editor', { otherPath: 'examples/terminal.png' }],
  ['zoom', 'terminal', { region: '0,0,1,0.3', analyze: 'ocr' }],
  ['crop', 'editor', { bbox: '0,0,300,100' }],
  ['colors', 'web-page', {}],
  ['annotate', 'editor', {}],
];

const cacheDir = mkdtempSync(join(tmpdir(), 'sk-vision-soak-'));
const session = new Session({ ...readSettings(), cacheDir, model: 'none' });
const random = new Random(1);
const pngs = new Map<string, Buffer>();
for (const [, name] of CASES) pngs.set(name, await sharp(`examples/${name}.png`).toBuffer());

/** Bytes after a PNG's end change its hash and not its pixels, so the call is new and its answer known. */
async function evidenceOf([tool, name, args]: (typeof CASES)[number], padding: Buffer): Promise<string> {
  const image = `data:image/png;base64,${Buffer.concat([pngs.get(name) ?? Buffer.alloc(0), padding]).toString('base64')}`;
  return (await session.call(tools[tool], { image, ...args })).evidence.replace(/img:\w+/g, '');
}

const storedBytes = (): number =>
  sum(
    readdirSync(session.store.folder).map(
      (name) => statSync(join(session.store.folder, name), { throwIfNoEntry: false })?.size ?? 0,
    ),
  );

const expected = await Promise.all(CASES.map((each) => evidenceOf(each, Buffer.alloc(0))));
const tally = { right: 0, 'told that the worker stopped': 0, wrong: 0, kills: 0 };
const samples: { memory: number; stored: number }[] = [];
let started = 0;

async function keepCalling(): Promise<void> {
  while (started < CALLS) {
    // Enough padding that the cache fills. One call in five repeats an earlier picture.
    const padding = Buffer.alloc(8e5, `${random.next() < 0.2 ? 0 : started} `);
    if (++started % 50 === 0) samples.push({ memory: process.memoryUsage.rss(), stored: storedBytes() });
    const at = random.between(0, CASES.length - 1);
    const said = await evidenceOf(CASES[at], padding).catch((error) => asVisionError(error).message);
    const outcome =
      said === expected[at] ? 'right' : said.includes('The worker stopped') ? 'told that the worker stopped' : 'wrong';
    if (outcome === 'wrong') console.error(CASES[at], said);
    tally[outcome]++;
  }
}

async function keepKilling(): Promise<void> {
  while (started < CALLS) {
    await sleep(random.between(200, 6000));
    const { pid } = session.workers.light;
    if (pid && process.kill(pid, 'SIGKILL')) tally.kills++;
  }
}

await Promise.all([keepKilling(), ...random.some(AT_ONCE, keepCalling)]);
await session.close();
const quarter = Math.ceil(samples.length / 4);
const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(-quarter)].map((some) =>
  Math.round(median(some.map(({ memory }) => memory)) / 1e6),
);
const fullest = Math.round(Math.max(...samples.map(({ stored }) => stored)) / 1e6);
const scratch = readdirSync(session.store.folder).filter((name) => name.endsWith('.tmp'));
const workers = await execa('pgrep', ['-P', String(process.pid), '-f', 'sk_vision_worker'], { reject: false });
rmSync(cacheDir, { recursive: true });
console.table({ ...tally, 'MB, second quarter': early, 'MB, last quarter': late, 'fullest cache, MB': fullest });
assert.equal(tally.wrong, 0);
assert.ok(late < 1.2 * early, 'memory grew');
assert.ok(fullest <= CACHE_MEGABYTES, 'the cache outgrew its limit');
assert.deepEqual([scratch, workers.stdout], [[], ''], 'a file or a process was left');
