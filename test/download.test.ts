import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { download } from '../vision-runtime/src/image/download.js';
import { newVision, SAMPLE, SAMPLE_TEXT, serve } from './support/harness.js';

const requested = [];
const base = await serve((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  requested.push(pathname);
  const flood = () => response.write(Buffer.alloc(1 << 20), (error) => error || flood());
  if (pathname === '/shot.png') response.end(readFileSync(SAMPLE));
  else if (pathname === '/go') response.writeHead(302, { location: searchParams.get('to') ?? '/go' }).end();
  else if (pathname === '/huge') response.writeHead(200, { 'content-length': 9e9 }).write('x');
  else if (pathname === '/endless') flood();
  else if (pathname !== '/silent') response.writeHead(404).end();
});
const { port } = new URL(base);

const resolveTo = (address) => ({ timeoutMs: 5000, resolve: async () => [{ address, family: 4 }] });

test("reads from the user's own dev server, through a redirect", async () => {
  expect((await newVision().ocr({ path: `${base}/go?to=/shot.png` })).result.text).toBe(SAMPLE_TEXT);
});

test.each([
  ['/missing?token=hidden', /\/missing: the server answered 404/],
  ['/go', 'redirects more than 5 times'],
  ['/huge', 'over the limit'],
  ['/endless', 'over the limit'],
])('refuses %s', (path, why) => expect(download(base + path, { timeoutMs: 30_000 })).rejects.toThrow(why));

test('gives up on a silent server', () =>
  expect(download(`${base}/silent`, { timeoutMs: 200 })).rejects.toThrow('took over 0.2 s'));

test('never connects to a local address that the URL did not name', async () => {
  await expect(download(`http://images.example.com:${port}/private`, resolveTo('127.0.0.1'))).rejects.toThrow(
    'private or link-local',
  );
  await expect(download(`${base}/go?to=http://other.test:${port}/private`, resolveTo('127.0.0.1'))).rejects.toThrow(
    'private or link-local',
  );
  expect(requested).not.toContain('/private');
});
