import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { dataUrl, draw, text } from './support/draw.js';
import { folder, newVision, save, serve } from './support/harness.js';

const path = 'examples/web-page.png';
const names = ({ result }) => result.matches.map((match) => basename(match.path)).sort();

test('finds rescaled and recompressed copies, and follows changes to the folder', async () => {
  const [vision, dir] = [newVision(), folder()];
  mkdirSync(join(dir, 'deep'));
  save(await sharp(path).resize(400).png().toBuffer(), 'small.png', join(dir, 'deep'));
  save(await sharp(path).jpeg({ quality: 50 }).toBuffer(), 'lossy.jpg', dir);
  save(await sharp(path).resize(2000).webp().toBuffer(), 'large.webp', dir);
  save(await sharp(path).flop().toBuffer(), 'other.png', dir);
  save('not an image', 'broken.png', dir);
  const first = await vision.reverse({ path, dir });
  expect([names(first), first.result.scanned]).toEqual([['large.webp', 'lossy.jpg', 'small.png'], 4]);

  rmSync(join(dir, 'lossy.jpg'));
  save(await sharp(path).toBuffer(), 'other.png', dir);
  expect(names(await vision.reverse({ path, dir }))).toEqual(['large.webp', 'other.png', 'small.png']);
  expect((await vision.reverse({ path, dir, limit: 1 })).result.matches).toEqual([
    { path: join(dir, 'other.png'), similarity: 1 },
  ]);
});

test('blank and nearly blank pictures do not match one another', async () => {
  const dir = folder();
  for (const colour of ['black', 'red']) save(await draw(600, 400, [], colour), `${colour}.png`, dir);
  save(await draw(600, 400, [text('Payment failed', 40, 60)]), 'note.png', dir);
  for (const parts of [[], [text('Welcome back home', 40, 60)]]) {
    expect(names(await newVision().reverse({ image: dataUrl(await draw(600, 400, parts)), dir }))).toEqual([]);
  }
});

test('names a folder that is not there', () =>
  expect(newVision().reverse({ path, dir: 'nowhere' })).rejects.toThrow('Cannot search'));

describe('Yandex, against a mock', async () => {
  const dir = folder();
  save(await sharp(path).toBuffer(), 'copy.png', dir);
  const image = dataUrl(
    await sharp(path)
      .withExif({ IFD0: { Artist: 'private-name' } })
      .jpeg()
      .toBuffer(),
  );

  async function search(settings, input, accepts = true) {
    const uploads = [];
    const state = JSON.stringify({
      initialState: { cbirSites: { sites: [{ url: 'https://example.com/a?b&c', title: 'A page' }] } },
    });
    const yandexUrl = await serve(async (request, response) => {
      uploads.push(await buffer(request));
      if (request.method === 'POST')
        response.end(
          accepts && request.headers.cookie === 'id=1' ? '{"blocks":[{"params":{"cbirId":"x/1"}}]}' : '<html>captcha',
        );
      else
        response
          .setHeader('set-cookie', 'id=1; Path=/')
          .end(`<div data-state="${state.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}">`);
    });
    const outcome = await newVision({ yandexUrl, ...settings }).reverse({ image, dir, ...input });
    expect(names(outcome)).toEqual(['copy.png']);
    return { web: outcome.result.web, uploads };
  }

  test('needs both the argument and the setting', async () => {
    expect(await search({ allowUpload: true }, {})).toEqual({ web: undefined, uploads: [] });
    expect(await search({}, { providers: 'local,yandex' })).toMatchObject({
      web: { error: expect.stringContaining('SK_VISION_ALLOW_UPLOAD') },
      uploads: [],
    });
  });

  test('gets a copy without EXIF', async () => {
    const { web, uploads } = await search({ allowUpload: true }, { providers: ['yandex'] });
    expect(web.matches).toEqual([{ url: 'https://example.com/a?b&c', title: 'A page' }]);
    expect([uploads[1].includes('name="upfile"'), uploads[1].includes('private-name')]).toEqual([true, false]);
  });

  test('its failure keeps the local matches', async () => {
    expect((await search({ allowUpload: true }, { providers: 'yandex' }, false)).web.error).toContain('captcha');
  });
});
