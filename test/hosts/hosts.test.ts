import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe, expect, inject, test } from 'vitest';
import { page } from '../support/draw.js';
import { folder, SAMPLE, SAMPLE_TEXT, save, script } from '../support/harness.js';
import { fakeChatModel } from './chat-model.js';
import { DRIVERS, environmentOf } from './drivers.js';

const sample = readFileSync(SAMPLE);
const other = await page('another picture');

async function workersOf(pid) {
  const { stdout } = await execa('ps', ['-A', '-o', 'ppid=,args=']);
  return stdout.split('\n').filter((line) => Number.parseInt(line, 10) === pid && line.includes('sk_vision_worker'))
    .length;
}

describe.each(Object.entries(DRIVERS))('%s', (_, driver) => {
  /** Installs the packed release as a user would, then starts the host. */
  async function open(env = {}, model = 'blind', release = 'tarball') {
    const chat = await fakeChatModel();
    const place = { home: folder(), project: folder(), allowed: folder(), url: chat.url, model };
    driver.configure(place);
    await execa(inject(release), ['install', driver.name, '--user'], {
      cwd: place.project,
      extendEnv: false,
      env: environmentOf(place),
    });
    await execa(inject(release), ['clean'], { extendEnv: false, env: environmentOf(place) });
    place.env = env;
    let host = await driver.start(place);
    return {
      place,
      workers: () => workersOf(host.pid),
      loadedSharp: () =>
        existsSync(`/proc/${host.pid}/maps`) && readFileSync(`/proc/${host.pid}/maps`, 'utf8').includes('libvips'),
      /** The last request of the turn. */
      async say(text, { image, call } = {}) {
        const before = chat.requests.length;
        if (call) chat.calls.push(call);
        await host.say(text, image);
        await expect
          .poll(() => chat.requests.length > before && chat.requests.at(-1).isLast, { timeout: 90_000 })
          .toBe(true);
        await sleep(300);
        return chat.requests.at(-1);
      },
      async restart(more = {}) {
        await host.stop();
        place.env = { ...env, ...more };
        host = await driver.start(place);
      },
    };
  }

  test('is idle until /vision, which reads the latest image and brings the tools for good', async () => {
    const host = await open();
    const idle = await host.say('hello', { image: sample });
    expect(idle.tools).toEqual([]);
    expect(idle.system).toContain('sk-vision');
    expect([
      await host.workers(),
      host.loadedSharp(),
      readdirSync(host.place.home).includes('.cache') &&
        existsSync(join(host.place.home, '.cache/sk-vision/sk-vision-store')),
    ]).toEqual([0, false, false]);

    const asked = await host.say('/vision what does it say?');
    expect(asked.text).toMatch(new RegExp(`what does it say\\?.*<SK-VISION COMMAND>.*${SAMPLE_TEXT}`, 's'));
    expect(asked.tools).toHaveLength(13);
    const { parameters } = asked.tools.find(({ name }) => name === 'sk_vision_crop');
    expect([parameters.required, parameters.properties.bbox.type]).toEqual([['bbox'], 'string']);
    await expect.poll(host.workers).toBe(0);

    expect((await host.say('/vision', { image: other })).text).toContain('another picture');
    save(await page('named file'), 'a b.png', host.place.project);
    expect((await host.say('/vision a b.png what now')).text).toContain('named file');

    await host.restart();
    const [path] = /img:\w+/.exec(asked.text);
    const followed = await host.say('go on', { call: ['sk_vision_colors', { path }] });
    expect(followed.text).toContain('Palette: #ffffff');
    expect(followed.tools).toHaveLength(13);
  });

  test("says how to give an image, reads a tool's screenshot, keeps the worker, and asks before leaving the workspace", async () => {
    const host = await open({ SK_VISION_TEARDOWN: 'keep' });
    expect((await host.say('/vision')).text).toContain('No image was found');
    const shot = save(sample, 'shot.png', host.place.project);
    await host.say('look', { call: ['read', driver === DRIVERS['OpenCode 1'] ? { filePath: shot } : { path: shot }] });
    expect((await host.say('/vision')).text).toContain(SAMPLE_TEXT);
    expect(await host.workers()).toBe(1);
    const { text } = await host.say('and this', { call: ['sk_vision_ocr', { path: save(other) }] });
    // Pi has no rules of its own for paths.
    expect(text).toContain(driver.name === 'pi' ? 'another picture' : 'SK_VISION_ERROR (PERMISSION_DENIED)');
    const path = save(await page('allowed by a rule'), 'a.png', host.place.allowed);
    expect((await host.say('or this', { call: ['sk_vision_ocr', { path }] })).text).toContain('allowed by a rule');
  });

  test('loads from a git install too', async () => {
    const host = await open({}, 'blind', 'git URL');
    expect((await host.say(`/vision ${save(sample, 'shot.png', host.place.project)}`)).text).toContain(SAMPLE_TEXT);
  });

  test('auto-inspect replaces every image with the same bytes, over turns and restarts', async () => {
    const host = await open({ SK_VISION_AUTOINSPECT: '1' });
    const first = await host.say('hello', { image: sample });
    const [evidence] = /<SK-VISION Inspect>.*<\/SK-VISION>/s.exec(first.text);
    expect([evidence.includes(SAMPLE_TEXT), first.images, first.tools.length]).toEqual([true, 0, 13]);
    const shot = save(other, 'shot.png', host.place.project);
    const second = await host.say('look', {
      call: ['read', driver === DRIVERS['OpenCode 1'] ? { filePath: shot } : { path: shot }],
    });
    expect([
      second.text.includes('another picture'),
      second.text.includes('ERROR: Cannot read'),
      second.images,
    ]).toEqual([true, false, 0]);

    // Without a Python that runs, only stored evidence can come back.
    await host.restart({ SK_VISION_PYTHON: '/nowhere' });
    expect((await host.say('again')).text).toContain(second.text);
    await host.restart({ SK_VISION_AUTOINSPECT: '0' });
    expect((await host.say('is the history as it was?')).text).not.toContain('<SK-VISION');
  });

  test('a model that can see gets the original, and a hung worker does not stall the turn', async () => {
    const host = await open({ SK_VISION_AUTOINSPECT: '1' }, 'sighted');
    expect(await host.say('hello', { image: sample })).toMatchObject({
      images: 1,
      text: expect.not.stringContaining('<SK-VISION'),
    });
    await host.restart({
      SK_VISION_TEXT_ONLY_MODELS: 'fake/sighted',
      SK_VISION_PYTHON: script('exec cat >/dev/null 3>&1'),
    });
    expect(await host.say('and now')).toMatchObject({
      images: 0,
      text: expect.stringContaining('it has not been read'),
    });
  });
});

test('the tarball is under 12 MB', () => expect(inject('tarballBytes')).toBeLessThan(12e6));

test.each(['tarball', 'git URL'])(
  'installed from a %s, it reads a screenshot outside the checkout',
  async (release) => {
    expect(
      (await execa(inject(release), ['inspect', SAMPLE], { cwd: folder(), env: { SK_VISION_CACHE_DIR: folder() } }))
        .stdout,
    ).toContain(SAMPLE_TEXT);
  },
);
