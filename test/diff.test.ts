import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { findChanges } from '../vision-runtime/src/screen/changes.js';
import { dataUrl, draw, FONTS, rect, text } from './support/draw.js';
import { newVision } from './support/harness.js';

const vision = newVision();
const sans = { font: FONTS.sans };
const button = (label, x, y, fill = '#2563eb', width = 80) =>
  rect(x, y, width, 34, fill, 'rx="6"') + text(label, x + 22, y + 22, { ...sans, fill: '#fff' });
const prose = (y) =>
  text(
    'Orders ship within two days.\nReturns are free for a month.\nQuestions go to our help desk.\nPrices include every tax.',
    30,
    y,
    { ...sans, pitch: 2 },
  );

async function outcome(before, after, options = {}) {
  const [image, otherImage] = await Promise.all(
    [before, after].map(async (each) => dataUrl(await (Array.isArray(each) ? draw(600, 400, each) : each))),
  );
  return vision.diff({ image, otherImage, ...options });
}
const changes = async (...args) => (await outcome(...args)).result.changes;

test('says what moved, and draws it', async () => {
  const { result, evidence } = await outcome(
    [prose(40), button('Save', 300, 200)],
    [prose(40), button('Save', 308, 200)],
  );
  expect(evidence).toContain('1. "Save" moved 8 px right at [308,200,388,234]');
  expect(result.changes).toHaveLength(1);
  const { data, width } = PNG.sync.read(readFileSync(result.path));
  const pixel = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
  expect([pixel(315, 217), pixel(350, 237), pixel(5, 5)]).toEqual([
    [0x25, 0x63, 0xeb],
    [0x25, 0x63, 0xeb],
    [247, 247, 247],
  ]);
});

test.each([
  [
    'a recoloured button',
    [button('Save', 300, 200)],
    [button('Save', 300, 200, '#dc2626')],
    { kind: 'recolored', label: 'Save', from: '#2563eb', to: '#dc2626' },
  ],
  [
    'recoloured text',
    [text('Warning', 50, 300, { ...sans, size: 24 })],
    [text('Warning', 50, 300, { ...sans, size: 24, fill: '#dc2626' })],
    { kind: 'recolored', from: '#1f2328', to: '#dc2626' },
  ],
  [
    'one digit',
    [text('Total $215,000', 50, 300, sans)],
    [text('Total $216,000', 50, 300, sans)],
    { kind: 'text', from: 'Total $215,000', to: 'Total $216,000' },
  ],
  [
    'an inserted word',
    [text('Delete the report now', 50, 300, sans)],
    [text('Delete the whole report now', 50, 300, sans)],
    { kind: 'text', to: 'Delete the whole report now' },
  ],
  [
    'a removed button beside another',
    [button('Edit', 300, 200), button('Undo', 300, 234, '#dc2626')],
    [button('Edit', 300, 200)],
    { kind: 'removed', label: 'Undo' },
  ],
  [
    'a wider button',
    [button('Save', 300, 200)],
    [button('Save', 300, 200, '#2563eb', 140)],
    { kind: 'resized', from: '80x34', to: '140x34' },
  ],
  [
    'a narrower field',
    [rect(50.5, 300.5, 400, 36, 'none', 'rx="5" stroke="#ccc"')],
    [rect(50.5, 300.5, 250, 36, 'none', 'rx="5" stroke="#ccc"')],
    { kind: 'resized', to: '251x37' },
  ],
  [
    'a faint 1 px border',
    [],
    [rect(20.5, 20.5, 300, 130, 'none', 'stroke="#d0d7de"')],
    { kind: 'added', box: [20, 20, 321, 151] },
  ],
  ['one faint pixel', [], [rect(500, 300, 1, 1, '#fefefe')], { box: [500, 300, 501, 301] }],
])('names %s', async (_, before, after, change) => {
  expect(await changes([prose(40), ...before], [prose(40), ...after])).toMatchObject([change]);
});

test.each([
  ['#fff', '#ffff33', '#ffffff'],
  ['#fff', '#f6f8fa', '#ffffff'],
  ['none', '#000000', 'transparent'],
])('reports %s to %s', async (before, to, from) => {
  expect((await outcome(draw(50, 50, [], before), draw(50, 50, [], to))).result).toMatchObject({
    changedShare: 1,
    changes: [{ kind: 'recolored', from, to }],
  });
});

test('a move and a recolouring of one button are both told', async () => {
  const found = await changes([button('Save', 300, 200)], [button('Save', 308, 200, '#dc2626')]);
  expect(found).toMatchObject([
    { kind: 'moved', dx: 8, label: 'Save' },
    { kind: 'recolored', from: '#2563eb', to: '#dc2626' },
  ]);
});

test('equal content in unequal sizes is a change', async () => {
  expect(await changes(draw(600, 400, [prose(40)]), draw(500, 450, [prose(40)]))).toMatchObject([
    { kind: 'resized', from: '600x400', to: '500x450' },
  ]);
});

test('something removed with the part of the picture that held it is told', async () => {
  const [image, otherImage] = await Promise.all([draw(200, 60, [rect(150, 40, 30, 20, '#000')]), draw(100, 60, [])]);
  const { changes } = (await vision.diff({ image: dataUrl(image), otherImage: dataUrl(otherImage) })).result;
  expect(changes).toContainEqual(expect.objectContaining({ kind: 'removed', box: [150, 40, 180, 60] }));
});

test('separate changes stay separate, and ignored ones are dropped', async () => {
  const corners = [rect(2, 2, 4, 4, '#000'), rect(594, 394, 4, 4, '#000')];
  expect((await changes([], corners)).map(({ box }) => box)).toEqual([
    [2, 2, 6, 6],
    [594, 394, 598, 398],
  ]);
  expect(await changes([], corners, { ignore: '[[0,0,50,50]]' })).toHaveLength(1);
  expect(
    await changes(
      [],
      Array.from({ length: 20 }, (_, at) => rect(20 + 110 * (at % 5), 20 + 90 * Math.floor(at / 5), 8, 8, '#000')),
    ),
  ).toHaveLength(20);
});

test.each([400, 448])(
  'a banner is one addition and one move, on a page %i high; taking it away is the reverse',
  async (height) => {
    const head = text('Shop', 30, 30, sans);
    const [before, after] = [
      draw(600, 400, [head, prose(80), prose(290)]),
      draw(600, height, [
        head,
        rect(0, 50, 600, 40, '#fde68a'),
        text('Sale ends today', 30, 76, sans),
        prose(128),
        prose(338),
      ]),
    ];
    expect(await changes(before, after)).toMatchObject([
      { kind: 'added', label: 'Sale ends today' },
      { kind: 'moved', dx: 0, dy: 48 },
    ]);
    expect((await changes(after, before)).map(({ kind, dy }) => [kind, dy])).toEqual([
      ['removed', undefined],
      ['moved', -48],
    ]);
  },
);

test.each([90, 70])('JPEG noise at quality %i is mentioned, and hides no real change', async (quality) => {
  const jpeg = async (parts) =>
    sharp(await draw(600, 400, parts))
      .jpeg({ quality })
      .toBuffer();
  const before = [prose(40), button('Save', 300, 200)];
  const same = await outcome(before, jpeg(before));
  expect([same.result.changes, same.result.notes]).toEqual([[], ['Compression noise was ignored.']]);
  expect(await changes(before, jpeg([...before, button('Undo', 100, 300, '#dc2626')]))).toMatchObject([
    { kind: 'added', label: 'Undo' },
  ]);
});

test('edges that are only smoothed differently are no change', async () => {
  const disc = (x) => `<circle cx="${x}" cy="100" r="40"/>`;
  expect((await outcome([disc(100)], [disc(100.15)])).result).toMatchObject({
    changes: [],
    notes: [expect.stringContaining('anti-aliasing')],
  });
});

test('a key in changed text is masked', async () => {
  const line = (tail) => [text(`key ${'ghp'}_R4nd9mTk7x2Qa8Zb5Yc3Xd6We2${tail}`, 20, 100)];
  expect(JSON.stringify(await outcome(line('Vf4U'), line('Kp8M')))).not.toMatch(/R4nd|Kp8M/);
});

test('a block moved anywhere gives its offset, and a picture equals itself', () => {
  const withBlock = (x, y, textured) => {
    const colours = new Int32Array(200 * 200).fill(-1);
    for (let at = 0; at < 900; at++)
      colours[(y + Math.floor(at / 30)) * 200 + x + (at % 30)] =
        0xff000000 | (textured ? Math.imul(at * at + 1, 2654435761) & 0x7f7f7f : 0x803010);
    return { width: 200, height: 200, colours };
  };
  const step = fc.integer({ min: -70, max: 70 });
  fc.assert(
    fc.property(step, step, fc.boolean(), (dx, dy, textured) => {
      const found = findChanges(withBlock(85, 85, textured), withBlock(85 + dx, 85 + dy, textured), [], false).changes;
      expect(found).toMatchObject(dx || dy ? [{ kind: 'moved', dx, dy }] : []);
    }),
    {
      seed: 1,
      numRuns: 300,
      examples: [
        [0, 0, true],
        [3, 0, false],
        [0, -2, false],
        [1, 1, false],
      ],
    },
  );
});
