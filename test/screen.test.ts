import { describe, expect, test } from 'vitest';
import { dataUrl, draw, FONTS, rect, text } from './support/draw.js';
import { BOXES, FORM, icon } from './support/form.js';
import { cli, folder, newVision, save } from './support/harness.js';

const place = folder();
const path = save(FORM, 'form.png', place);
const cacheDir = folder();
const vision = newVision({ model: 'none', cacheDir });
const near = (box) => box.map((edge) => expect.toSatisfy((value) => Math.abs(value - edge) <= 2));

test('inspect gives each control its role, words, box and state', async () => {
  const { result, evidence } = await vision.inspect({ path });
  const expected = [
    { role: 'heading', text: 'Account' },
    { role: 'input', box: near(BOXES.name) },
    { role: 'input', box: near(BOXES.email) },
    { role: 'switch', text: 'Weekly digest', checked: true, box: near(BOXES.digest) },
    { role: 'switch', text: 'Beta features', checked: false, fill: '#c4c9d0' },
    { role: 'button', text: 'Save', box: near(BOXES.save) },
    { role: 'icon', text: expect.stringMatching(/settings|gear/), box: near(BOXES.gear) },
  ];
  for (const element of expected) expect(result.elements).toContainEqual(expect.objectContaining(element));
  expect(evidence).toContain('#2563eb');
});

test('a follow-up on the same picture starts no worker', async () => {
  await vision.inspect({ path });
  const { result } = await newVision({ model: 'none', cacheDir, python: '/nowhere' }).detect({ path, target: 'Save' });
  expect(result.status).toBe('found');
});

test.each([
  ["the 'Save' button", 'save'],
  ['the red button', 'remove'],
  ['the second button', 'remove'],
  ['the button left of Delete', 'save'],
  ['the field below Email', 'email'],
  ['the Name field', 'name'],
  ['the Weekly digest toggle', 'digest'],
  ['the gear icon at the top right', 'gear'],
])('detect: %s', async (target, name) => {
  const { objects } = (await vision.detect({ path, target })).result;
  expect(objects[0].box).toEqual(near(BOXES[name]));
});

test('a near miss is absent, with the closest things seen', async () => {
  const { result } = await vision.point({ path, target: "the 'Delete report' button" });
  expect([result.status, result.points, result.closest[0].text]).toEqual(['absent', [], 'Delete']);
  expect((await vision.detect({ path, target: 'the button left of Save' })).result.status).toBe('absent');
});

test('an icon is named under its counter', async () => {
  const counter =
    rect(57, 14, 16, 15, '#dc3545', 'rx="4"') + text('7', 62, 26, { font: FONTS.bold, size: 10, fill: '#fff' });
  const image = dataUrl(
    await draw(300, 70, [icon('mail', 40, 18), counter, text('Your messages', 120, 36, { font: FONTS.sans })]),
  );
  const { objects } = (await vision.detect({ image, target: 'the envelope icon' })).result;
  expect(objects[0].box).toEqual(near([40, 21, 64, 39]));
});

describe('judgments', () => {
  test.each([
    ['pass', 'presence', { subject: 'the Save button' }, 'Save'],
    ['fail', 'absence', { subject: 'the Save button' }, 'Save'],
    ['pass', 'alignment', { subject: 'the Account heading', axis: 'horizontal', expectation: 'centered' }, 'px'],
    ['fail', 'alignment', { subject: 'the Save button', axis: 'horizontal', expectation: 'centered' }, '360 px'],
    ['pass', 'ordering', { direction: 'ltr', expected: ['Save', 'Delete'] }, 'Save'],
    ['fail', 'ordering', { direction: 'ttb', expected: ['Email', 'Name'] }, 'Name'],
    ['pass', 'layout', { expectations: 'The Save button is below the Email field' }, 'Save'],
    ['inconclusive', 'layout', { expectations: 'It feels welcoming' }, ''],
    ['pass', 'readability', { subject: 'Account' }, 'contrast of 15.8'],
    ['fail', 'readability', { subject: 'Faint small print' }, '2.'],
    ['pass', 'state', { subject: 'Weekly digest', expectedState: 'on' }, 'on'],
    ['fail', 'state', { subject: 'Beta features', expectedState: 'on' }, 'off'],
    ['pass', 'equality', { threshold: 'exact' }, '0 changes'],
    ['inconclusive', 'diff', {}, '0 changes'],
    ['inconclusive', 'describe', {}, 'elements'],
  ])('%s: %s %j', async (verdict, type, parameters, cited) => {
    const { report } = (await vision.inspect({ path, otherPath: path, judgment: { type, parameters } })).result;
    expect(report).toMatchObject({ status: 'ok', verdict, reasoning: expect.stringContaining(cited) });
  });
});

describe('check', () => {
  const request = (type, parameters, image = 'form.png') => ({
    id: 'r1',
    images: [{ path: image }],
    judgment: { type, parameters },
  });
  const run = (content) =>
    cli(['check', save(`\ufeff${JSON.stringify(content)}`, 'request.json', place)], {
      SK_VISION_MODEL: 'none',
      SK_VISION_CACHE_DIR: cacheDir,
    });

  test.each([
    [0, [request('presence', { subject: 'Save' }), request('describe', {})]],
    [1, [request('presence', { subject: "the 'Publish' button" })]],
    [1, [request('presence', { subject: 'Save' }, 'missing.png')]],
    [2, [request('layout', { expectations: 'It feels welcoming' })]],
  ])('exits %i for %j', async (code, requests) => {
    const { exitCode, stdout } = await run(requests);
    expect([exitCode, JSON.parse(stdout)[0].id]).toEqual([code, 'r1']);
  });

  test('names a malformed field', async () => {
    const { exitCode, stderr } = await run(request('ordering', { direction: 'up', expected: ['a', 'b'] }));
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/INVALID_INPUT.*judgment\.parameters\.direction/)]);
  });
});

describe('instructions', () => {
  const inside = ([x1, y1, x2, y2]) => ({
    x: expect.toSatisfy((x) => x >= x1 && x <= x2),
    y: expect.toSatisfy((y) => y >= y1 && y <= y2),
  });

  test.each([
    ['save my changes', 'save'],
    ['Click the Delete button to remove the account.', 'remove'],
    ['enter your name', 'name'],
    ['turn off the weekly digest', 'digest'],
    ['open the preferences of this app', 'gear'],
  ])('point: %s', async (target, name) => {
    expect((await vision.point({ path, target })).result.points[0]).toMatchObject(inside(BOXES[name]));
  });

  test.each([
    'Delete report',
    'Click the Delete report button.',
    'press "Save draft" to go on',
    'feed the cat',
    'Search history',
    'Click the "Search history" button',
  ])('nothing to click for: %s', async (target) =>
    expect((await vision.point({ path, target })).result.points).toEqual([]),
  );

  const stroke = (d) => `<path d="${d}" fill="none" stroke="#222" stroke-width="1.4"/>`;
  const dots = ['#ff5f57', '#febc2e', '#28c840'].map(
    (fill, at) => `<circle cx="${20 + 20 * at}" cy="16" r="6" fill="${fill}"/>`,
  );
  test.each([
    ['macOS', dots, [20, 40, 60]],
    ['Windows', [stroke('M280 16.5h11M325.5 11.5h10v10h-10zM370 11l11 11m0-11l-11 11')], [375, 285, 330]],
  ])('knows the window buttons of %s', async (_, buttons, xs) => {
    const image = dataUrl(await draw(400, 120, [...buttons, text('Shopping notes', 140, 80, { font: FONTS.sans })]));
    for (const [at, verb] of ['close', 'minimize', 'maximize'].entries()) {
      const { points } = (await vision.point({ image, target: `${verb} this window` })).result;
      expect(points[0]).toMatchObject(inside([xs[at] - 5, 10, xs[at] + 5, 22]));
    }
  });
});
