import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { downloadWeights, findWeights, removeWeights } from '../vision-runtime/src/model/weights.js';
import { readSettings } from '../vision-runtime/src/settings.js';
import { Environment } from '../vision-runtime/src/worker/environment.js';
import { dataUrl, draw, photograph } from './support/draw.js';
import { folder, newVision, SAMPLE, SAMPLE_TEXT, save, serve } from './support/harness.js';

const WEIGHTS = Buffer.from(Array.from({ length: 200_000 }, (_, at) => at % 251));
const requests = [];
let fault;
beforeEach(() => {
  requests.length = 0;
  fault = undefined;
});

// As the hub does, this gives a large file's size and hash on a redirect to its storage.
const hubUrl = await serve(({ url, method, headers }, response) => {
  requests.push([method, url, headers.range].filter(Boolean).join(' '));
  const siblings = ['config.json', 'model.safetensors', 'code.py', 'pytorch_model.bin', '../up.json'].map(
    (rfilename) => ({ rfilename }),
  );
  const linked = {
    'x-linked-size': fault === 'huge' ? 9e14 : WEIGHTS.length,
    'x-linked-etag': `"${createHash('sha256').update(WEIGHTS).digest('hex')}"`,
  };
  const from = Number(/\d+/.exec(headers.range ?? '0'));
  if (fault === 'refuse') response.writeHead(403).end();
  else if (url.startsWith('/api/')) response.end(JSON.stringify({ sha: 'a'.repeat(40), siblings }));
  else if (url.endsWith('.json')) response.writeHead(200, { 'content-length': 2 }).end('{}');
  else if (url !== '/storage') response.writeHead(302, { ...linked, location: '/storage' }).end();
  else if (fault === 'stall') response.write(WEIGHTS.subarray(0, 100_000));
  else if (fault === 'corrupt') response.end(Buffer.alloc(WEIGHTS.length));
  else response.writeHead(from ? 206 : 200).end(WEIGHTS.subarray(from));
});

const { python } = new Environment(readSettings());
const fresh = (extra = {}) => ({
  hubUrl,
  hubOffline: false,
  hubCache: folder(),
  venvDir: folder(),
  python,
  model: 'acme/tiny',
  ...extra,
});
const job = () => ({ signal: new AbortController().signal, onProgress: () => {} });
const question = { path: SAMPLE, question: 'What is this?' };

test('a download shows progress, blocks no facts, ends with its host and resumes', async () => {
  fault = 'stall';
  const settings = fresh();
  const vision = newVision(settings);
  await vision.ocr({ path: SAMPLE });
  const { result } = await vision.inspect(question, { deadlineMs: 200 });
  expect(result).toMatchObject({ text: SAMPLE_TEXT, model: { state: 'pending' } });
  await expect
    .poll(async () => (await vision.status()).evidence, { timeout: 9000 })
    .toContain('Downloading acme/tiny (1 MB): 50%');
  await vision.close();

  fault = undefined;
  const all = { ...readSettings(), ...settings };
  await downloadWeights(all, { name: 'acme/tiny' }, job());
  const found = findWeights(all, { name: 'acme/tiny' });
  expect(requests).toContain('GET /storage bytes=100000-');
  expect(readdirSync(found).sort()).toEqual(['config.json', 'model.safetensors']);
  expect(readFileSync(join(found, 'model.safetensors')).equals(WEIGHTS)).toBe(true);

  const theirs = save('', 'README.md', found);
  await removeWeights(all);
  expect([existsSync(theirs), findWeights(all, { name: 'acme/tiny' })]).toEqual([true, undefined]);
});

test.each([
  ['refuse', /refused it with status 403.*setup --model/],
  ['corrupt', /arrived corrupt.*setup --model/],
  ['huge', /needs 900000.0 GB of disk.*Free some space/],
])('a fault (%s) gives the measurements with its cause, and is not retried on every call', async (kind, note) => {
  fault = kind;
  const settings = fresh();
  const first = await newVision(settings).inspect(question);
  expect(first.evidence).toContain(SAMPLE_TEXT);
  expect(first.evidence).toMatch(note);
  requests.length = 0;
  expect((await newVision(settings).inspect(question)).evidence).toBe(first.evidence);
  expect(requests).toEqual([]);
});

test('a hub that drops the connection is named', async () => {
  const { result } = await newVision(fresh({ hubUrl: await serve((request) => request.destroy()) })).inspect(question);
  expect(result).toMatchObject({
    text: SAMPLE_TEXT,
    model: { state: 'unavailable', note: expect.stringMatching(/Cannot download acme\/tiny: other side closed/) },
  });
});

test('a model too large for memory is refused before it loads', async () => {
  const model = folder();
  truncateSync(save('', 'model.safetensors', model), totalmem());
  expect((await newVision(fresh({ model })).inspect(question)).result.model.note).toMatch(
    /of memory, and this machine has/,
  );
});

test('only a question, segment or a search on a photograph starts a large download', async () => {
  fault = 'refuse';
  const modelsDir = folder();
  for (const part of ['det', 'rec'])
    mkdirSync(join(modelsDir, `PaddlePaddle/PP-OCRv6_small_${part}_onnx`), { recursive: true });
  const vision = newVision(fresh({ model: 'moondream2', modelsDir }));
  const image = dataUrl(await photograph(draw(300, 200, [], '#789')));
  expect((await vision.inspect({ image })).result.photo).toBe(true);
  expect((await vision.detect({ path: SAMPLE, target: 'a dog' })).result.status).toBe('absent');
  expect(requests).toEqual([]);
  expect((await vision.point({ image, target: 'a dog' })).result.status).toBe('unknown');
  expect(requests[0]).toContain('/vikhyatk/moondream2/resolve/9a7d4024');
  await expect(vision.segment({ image, target: '10,10,90,90' })).rejects.toThrow(
    /PROVISION_FAILED.*\[10,10,90,90\].*facebook\/sam2.1/,
  );
});

test('nothing is downloaded when provisioning is off, or the model is none', async () => {
  expect((await newVision(fresh({ autoProvision: false })).inspect(question)).evidence).toContain(
    'SK_VISION_DISABLE_AUTO_PROVISION',
  );
  expect((await newVision(fresh({ model: 'none' })).inspect(question)).evidence).toContain('SK_VISION_MODEL is "none"');
  expect((await newVision(fresh({ model: 'moondream3-preview' })).inspect(question)).evidence).toMatch(
    /SK_VISION_ENGINE=photon.*host name/,
  );
  expect(requests).toEqual([]);
});

test('without PP-OCR, Japanese is reported as unread with the reason, and the English is kept', async () => {
  fault = 'refuse';
  const { result } = await newVision(fresh()).ocr({ path: 'test/fixtures/japanese.png' });
  expect(result.text).toBe('[unread] npm run build [unread]\n[unread]');
  expect(result.note).toMatch(/Chinese or Japanese needs PP-OCR.*status 403/);
});
