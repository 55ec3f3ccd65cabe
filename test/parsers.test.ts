// Seeded properties of the parsers that we wrote. FUZZ_RUNS makes them a longer fuzz.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonEntry, tomlServer } from '../hooks/install/edits.js';
import { mentionsIn } from '../vision-runtime/src/conversation/mentions.js';
import { VisionError } from '../vision-runtime/src/errors.js';
import { maskSecrets } from '../vision-runtime/src/evidence/secrets.js';
import { readImageFile } from '../vision-runtime/src/image/file.js';
import { parseRegion } from '../vision-runtime/src/image/region.js';
import { NOUNS, POSITIONS, RELATIONS } from '../vision-runtime/src/screen/vocabulary.js';
import { findProblems } from '../vision-runtime/src/text/problems.js';
import { dataUrl, draw, rect } from './support/draw.js';
import { folder, newVision, save } from './support/harness.js';

const runs = (usual) => ({ seed: 1, numRuns: usual * Number(process.env.FUZZ_RUNS ?? 1) });
const textOf = (pieces, maxLength, between = '') =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((some) => some.join(between));
const vision = newVision({ model: 'none' });

/** What `work` gives, or undefined if it refuses in our own words. */
async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof VisionError) || error.code === 'INTERNAL') throw error;
  }
}

test('a box is refused, or is whole pixels inside the image', () =>
  fc.assert(
    fc.asyncProperty(
      textOf(['0', '1', '.5', '7', '150', '-3', '1e999', '1e-9', '+2', 'NaN', '[', ''], 5, ','),
      async (given) => {
        const box = await unlessRefused(() => parseRegion(given, { width: 200, height: 100 }));
        if (!box) return true;
        const { x1, y1, x2, y2 } = box;
        return (
          Object.values(box).every(Number.isInteger) &&
          x1 >= 0 &&
          y1 >= 0 &&
          x1 < x2 &&
          y1 < y2 &&
          x2 <= 200 &&
          y2 <= 100
        );
      },
    ),
    runs(3000),
  ));

test('every spelling of a path opens the same file', () =>
  fc.assert(
    fc.asyncProperty(textOf([...'a é\u202f%#?&()\'"@~$\\日'], 6), async (middle) => {
      const place = folder();
      const path = save(middle, `x${middle}.png`, place);
      const spellings = [
        path,
        `x${middle}.png`,
        `@x${middle}.png`,
        ` "${path}"\n`,
        path.replace(/[^\w/.]/g, '\\$&'),
        `'${path.replaceAll("'", "'\\''")}'`,
        pathToFileURL(path).href,
        path.normalize('NFD').replaceAll('\u202f', ' '),
      ];
      for (const typed of spellings) expect(String((await readImageFile(typed, place)).bytes)).toBe(middle);
    }),
    runs(100),
  ));

test('a mention is part of its text, and masking twice changes nothing more', () => {
  const pieces = [
    'a.png',
    ' ',
    '/',
    '"',
    '\\',
    '\n',
    'sk-',
    'A1b2C3d4',
    'token=',
    '://',
    ':',
    '@',
    'Error',
    '12',
    'Bearer ',
  ];
  fc.assert(
    fc.property(textOf(pieces, 14), (text) => {
      for (const { path } of mentionsIn(text)) expect(text).toContain(path);
      expect(maskSecrets(maskSecrets(text))).toBe(maskSecrets(text));
      const { locations } = findProblems([{ lines: [{ text: `Error: ${text}` }] }]);
      for (const { file, line } of locations) expect([text.includes(file), line >= 0]).toEqual([true, true]);
    }),
    runs(2000),
  );
});

test('any phrase gives a status, and boxes inside the picture', () => {
  const words = [
    ...NOUNS.keys(),
    ...POSITIONS,
    ...RELATIONS.flatMap(([each]) => [each, each]),
    ...'" and the blue Search Email constructor 日'.split(' '),
  ];
  return fc.assert(
    fc.asyncProperty(textOf(words, 12, ' '), async (target) => {
      const found = await unlessRefused(() => vision.detect({ path: 'examples/web-page.png', target }));
      const { objects = [], width, height } = found?.result ?? {};
      return objects.every(({ box: [x1, y1, x2, y2] }) => x1 >= 0 && y1 >= 0 && x2 <= width && y2 <= height);
    }),
    runs(150),
  );
});

test('any drawing can be inspected and compared, and equals itself', () => {
  const number = (max) => fc.integer({ min: 1, max });
  const shape = fc.tuple(
    number(120),
    number(80),
    number(90),
    number(40),
    fc.constantFrom('#000', '#fff', '#eee', '#26e'),
  );
  const drawing = fc.tuple(number(160), number(100), fc.array(shape, { maxLength: 25, size: 'max' }));
  const imageOf = async ([width, height, shapes]) =>
    dataUrl(
      await draw(
        width,
        height,
        shapes.map((each) => rect(...each)),
      ),
    );
  return fc.assert(
    fc.asyncProperty(drawing, drawing, async (first, second) => {
      const [image, otherImage] = await Promise.all([first, second].map(imageOf));
      expect((await vision.inspect({ image })).result.width).toBe(first[0]);
      expect((await vision.diff({ image, otherImage: image })).result.changes).toEqual([]);
      const { changes } = (await vision.diff({ image, otherImage })).result;
      expect(changes.every(({ box }) => box.every(Number.isInteger))).toBe(true);
    }),
    runs(25),
  );
});

test('a damaged file is read or refused by name', () => {
  const files = ['favicon.ico', 'palette.bmp', 'plain.bmp', 'korean.png'].map((name) =>
    readFileSync(`test/fixtures/${name}`),
  );
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), fc.nat(70), fc.nat(255), async (file, at, byte) => {
      const image = dataUrl(Buffer.from(file).fill(byte, at, at + 1));
      const outcome = await unlessRefused(() => vision.metadata({ image }));
      return outcome === undefined || outcome.result.width > 0;
    }),
    runs(100),
  );
});

test.each([
  [
    'JSON',
    (path) => jsonEntry(path, ['a', 'ours'], { x: 1 }),
    ['{', '}', '"a":', '"b":', '{}', '[1]', ',', '// note\n', '\r\n'],
  ],
  [
    'TOML',
    (path) => tomlServer(path, 'ours', { x: 1 }),
    ['[a]', '[mcp_servers]', '[mcp_servers.ours]', 'y = 2', '# note', '\n', '\r\n'],
  ],
])('a %s config is refused, or keeps its comments and needs no second edit', (_, planFor, pieces) => {
  const place = folder();
  return fc.assert(
    fc.asyncProperty(textOf(pieces, 7), async (before) => {
      const plan = planFor(save(before, 'config', place));
      const [edit] = (await unlessRefused(() => plan(true))) ?? [];
      if (!edit) return;
      expect(edit.text.split('note').length).toBe(before.split('note').length);
      save(edit.text, 'config', place);
      expect(plan(true)).toEqual([]);
    }),
    runs(1500),
  );
});
