import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Conversation } from '../vision-runtime/src/conversation/conversation.js';
import { toolDefinitions } from '../vision-runtime/src/conversation/protocol.js';
import { readSettings } from '../vision-runtime/src/settings.js';
import { Session } from '../vision-runtime/src/tools/session.js';
import { toolNamed } from '../vision-runtime/src/tools/table.js';
import { dataUrl, page } from './support/draw.js';
import { folder, SAMPLE, SAMPLE_TEXT, save } from './support/harness.js';

const sample = readFileSync(SAMPLE);

function open(settings = {}) {
  const session = new Session({ ...readSettings(), cacheDir: folder(), ...settings });
  onTestFinished(() => session.close());
  const status = async () => (await session.call(toolNamed('sk_vision_status'), {})).result;
  return { chat: new Conversation(session), turn: { directory: folder() }, status };
}

test.each([
  ['close', [0, false]],
  ['unload', [1, false]],
  ['keep', [1, true]],
])('teardown %s', async (teardown, expected) => {
  const { chat, turn, status } = open({ teardown });
  expect(await chat.command(SAMPLE, [], turn)).toContain(SAMPLE_TEXT);
  await expect.poll(() => status().then(({ pids, loaded }) => [pids.length, loaded])).toEqual(expected);
});

test('ten /vision calls under keep share one worker', async () => {
  const { chat, turn, status } = open({ teardown: 'keep' });
  const pids = new Set();
  for (let at = 0; at < 10; at++) {
    expect(await chat.command(save(await page(`picture number ${at}`)), [], turn)).toContain('picture number');
    for (const pid of (await status()).pids) pids.add(pid);
  }
  expect(pids.size).toBe(1);
});

test('/vision finds a path in earlier text, and never swaps a named file for another', async () => {
  const { chat, turn } = open({ teardown: 'keep' });
  const clues = [{ text: `I saved it as ${save(sample, 'Screen Shot 1.png')}, have a look` }, { text: 'thanks' }];
  expect(await chat.command('what is it?', clues, turn)).toContain(SAMPLE_TEXT);
  expect(await chat.command('missing.png', clues, turn)).toContain('There is no image missing.png');
});

test('a notice is never stored as evidence', async () => {
  const cacheDir = folder();
  const broken = open({ cacheDir, python: '/nowhere' });
  expect(await broken.chat.evidenceFor(dataUrl(sample), broken.turn)).toContain('it has not been read');
  const mended = open({ cacheDir });
  expect(await mended.chat.evidenceFor(dataUrl(sample), mended.turn)).toContain(SAMPLE_TEXT);
});

test('the 13 definitions stay under 9,000 characters', () => {
  expect(toolDefinitions()).toHaveLength(13);
  expect(JSON.stringify(toolDefinitions()).length).toBeLessThan(9000);
});
