import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataUrl } from '../support/draw.js';
import { cli, folder, newVision, SAMPLE, SAMPLE_TEXT, save, script } from '../support/harness.js';
import { python, runPython, runUv } from './python.js';

const modelsDir = folder();
await runPython('test/models/random_moondream.py', modelsDir, 'small', 'float32');
const path = save('', 'wide.png');
await runPython(
  '-c',
  `import sys; sys.path.append("test/models"); from random_moondream import picture; picture(1920, 1080).save(sys.argv[1])`,
  path,
);
const reference = JSON.parse(readFileSync('test/fixtures/moondream-small.json', 'utf8')).pictures.wide;
const ask = { path, question: 't500 t7000 t42', settings: { max_tokens: 16 } };

test("the engine's own tests pass", async () => {
  const { stdout } = await runUv(
    'run',
    '--no-project',
    '--python',
    python,
    '--with',
    'pytest',
    'python',
    '-m',
    'pytest',
    '-q',
    'test/models',
  );
  expect(stdout).toMatch(/^\d+ passed/m);
});

test("the tools give the reference's answer, box and point, across an unload", async () => {
  const vision = newVision({ modelsDir });
  expect((await vision.inspect(ask)).result.answer).toBe(reference.query);
  expect((await vision.status()).result).toMatchObject({ modelInstalled: true, networks: ['reader', 'moondream'] });
  await vision.unload();
  expect((await vision.status()).result.loaded).toBe(false);

  const pixels = (numbers) => numbers.map((value, at) => Math.round(value * (at % 2 ? 1080 : 1920)));
  const { result, evidence } = await vision.detect({ path, target: 't900' });
  expect(result.objects).toContainEqual({
    label: 't900',
    by: 'model',
    confidence: expect.any(Number),
    box: pixels(reference.detect[0]),
  });
  expect(evidence).toMatch(/Status: found\nInterpretation by moondream2.*\n> "t900" at \[[\d,]+\] \(0-1: /);
  expect((await vision.point({ path, target: 't900' })).result.points.map(({ x, y }) => [x, y])).toContainEqual(
    pixels(reference.point[0]),
  );
});

test('after a teardown, the same question needs no Python and a new one does not look again', async () => {
  const vision = newVision({ modelsDir });
  const first = await vision.inspect(ask);
  await vision.close();
  expect(await vision.inspect(ask)).toEqual(first);
  expect((await vision.status()).result.pids).toEqual([]);
  const steps = [];
  await vision.inspect({ ...ask, question: 't77' }, { onProgress: (step) => steps.push(step) });
  expect(steps[0]).toBe('Answering, token 1');
});

test('a slow model call holds up no fast one, and can be cancelled', async () => {
  const vision = newVision({ modelsDir });
  const controller = new AbortController();
  let slow;
  await new Promise((looking) => {
    slow = vision.inspect(ask, {
      signal: controller.signal,
      onProgress: (step) => step.startsWith('Looking') && looking(),
    });
  });
  expect((await vision.ocr({ path: SAMPLE })).result.text).toBe(SAMPLE_TEXT);
  controller.abort();
  await expect(slow).rejects.toMatchObject({ code: 'CANCELLED' });
  expect((await vision.inspect(ask)).result.answer).toBe(reference.query);
});

test('a prompt past the context gives the measurements, the cause and the remedy', async () => {
  const { result } = await newVision({ modelsDir }).inspect({ path: SAMPLE, question: 't12 '.repeat(2000) });
  expect(result).toMatchObject({
    text: SAMPLE_TEXT,
    model: { note: expect.stringMatching(/context holds 2048\. Shorten/) },
  });
});

test("doctor's known picture catches weights that see nothing", async () => {
  expect(await cli(['doctor'], { SK_VISION_MODELS_DIR: modelsDir })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/FAIL {2}Model.*red disc/),
  });
});

// The real engine reports to its vendor when it starts, so only our side of it is tested.
test('Photon is called locally, after a warning', async () => {
  const stub = folder();
  save(
    `class Model:
    def query(self, image, question, stream, settings):
        return {"answer": iter([question, str(image.size)])}
def photon(name):
    assert name == "moondream3-preview"
    return Model()`,
    'moondream.py',
    stub,
  );
  const cacheDir = folder();
  const image = dataUrl(readFileSync(SAMPLE));
  await newVision({ cacheDir }).ocr({ image });
  const vision = newVision({
    cacheDir,
    photon: true,
    model: 'moondream3-preview',
    python: script(`PYTHONPATH="$PYTHONPATH:${stub}" exec "${python}" "$@"`),
  });
  const steps = [];
  const { result } = await vision.inspect({ image, question: 'Size?' }, { onProgress: (step) => steps.push(step) });
  expect(steps[0]).toContain('host name');
  expect(result.answer).toBe(`Size?(${result.width}, ${result.height})`);
});
