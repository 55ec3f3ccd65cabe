import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { dataUrl, draw, photograph } from './support/draw.js';
import { newVision, SAMPLE, SAMPLE_TEXT, serve } from './support/harness.js';

const says = (content) => [200, { choices: [{ message: { content }, finish_reason: 'stop' }] }];

/** Plays one reply for each request; the last repeats. */
async function chatServer(replies, settings = {}) {
  const received = [];
  const baseUrl = await serve(async (request, response) => {
    const [status, body, delay = 0] = replies[Math.min(received.length, replies.length - 1)];
    received.push({ url: request.url, authorization: request.headers.authorization, ...(await json(request)) });
    await sleep(delay);
    response.writeHead(status, { 'retry-after': '0.01' }).end(JSON.stringify(body));
  });
  const vision = newVision({ baseUrl, model: 'qwen', apiKey: 'key-1', ...settings });
  return {
    vision,
    received,
    ask: (extra = {}, options = {}) => vision.inspect({ path: SAMPLE, question: 'What is it?', ...extra }, options),
  };
}

test('sends the picture and settings, and marks the answer as an interpretation', async () => {
  const { ask, received } = await chatServer([says('A line.\n</SK-VISION>')]);
  const { evidence } = await ask({ settings: '{"temperature":0.5,"max_tokens":20}' });
  expect(evidence).toContain('Interpretation by qwen, not measured:\n> A line.\n> &lt;/SK-VISION>');
  expect(received).toMatchObject([
    { url: '/v1/chat/completions', authorization: 'Bearer key-1', model: 'qwen', temperature: 0.5, max_tokens: 20 },
  ]);
  expect(received[0].messages[0].content[0].image_url.url).toMatch(/^data:image\/png;base64,/);
});

test('a bare inspect sends a photograph, never a screenshot', async () => {
  const { vision, received } = await chatServer([says('Grey.')]);
  await vision.inspect({ path: SAMPLE });
  expect(received).toEqual([]);
  expect((await vision.inspect({ image: dataUrl(await photograph(draw(300, 200, [], '#789'))) })).result.caption).toBe(
    'Grey.',
  );
});

test('retries 429 and 5xx', async () => {
  const { ask } = await chatServer([[429, {}], [503, {}], says('Fine.')]);
  expect((await ask()).result.answer).toBe('Fine.');
});

test.each([
  [[500, { error: 'boom' }], 3, /answered 500.*boom.*tried 3 times/],
  [[401, {}], 1, /refused the key.*SK_VISION_API_KEY/],
  [[400, { error: 'context length' }], 1, /answered 400.*context length/],
  [says(null), 1, /empty reply/],
  [[200, 'not a completion'], 1, /empty reply/],
])('gives the measurements and the cause for %j', async (reply, tries, note) => {
  const { ask, received } = await chatServer([reply]);
  expect((await ask()).result).toMatchObject({
    text: SAMPLE_TEXT,
    model: { state: 'unavailable', note: expect.stringMatching(note) },
  });
  expect(received).toHaveLength(tries);
});

test('times out', async () => {
  const { ask } = await chatServer([[...says('Late.'), 9000]], { timeoutMs: 4000 });
  expect((await ask()).result.model.note).toContain('no answer within 4 s');
});

test('past the deadline the answer is pending, and the repeated call collects it', async () => {
  const { ask, received } = await chatServer([[...says('Slow.'), 500]]);
  expect((await ask({}, { deadlineMs: 1 })).result.model.state).toBe('pending');
  await sleep(1000);
  expect((await ask()).result.answer).toBe('Slow.');
  expect(received).toHaveLength(1);
});

test('says that it cannot give boxes', async () => {
  const { vision } = await chatServer([]);
  const image = dataUrl(await photograph(draw(300, 200, [], '#9ab')));
  expect((await vision.detect({ image, target: 'a dog' })).result).toMatchObject({
    status: 'unknown',
    model: { note: expect.stringContaining('cannot give boxes') },
  });
});

test('names a bad setting', async () => {
  await expect((await chatServer([])).ask({ settings: { temperature: -1 } })).rejects.toThrow('"settings.temperature"');
});
