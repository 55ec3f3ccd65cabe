import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../vision-runtime/src/settings.js';
import { READER } from '../vision-runtime/src/text/reader.js';
import { RuntimeClient } from '../vision-runtime/src/worker/client.js';
import { Environment } from '../vision-runtime/src/worker/environment.js';
import { page } from './support/draw.js';
import {
  CLI,
  cli,
  connect,
  folder,
  isRunning,
  newVision,
  SAMPLE,
  SAMPLE_TEXT,
  save,
  script,
} from './support/harness.js';

const { python } = new Environment(readSettings());

function newClient(settings = {}) {
  const client = new RuntimeClient({ ...readSettings(), ...settings });
  onTestFinished(() => client.close());
  return client;
}

const longRead = { ...READER, file: save(Buffer.alloc(24 * 1536 * 2000)), height: 24, widths: Array(2000).fill(1536) };

describe('the worker', () => {
  test('loads and unloads in any order, in one process', async () => {
    const client = newClient();
    await client.request('unload', {});
    const { pid } = client;
    await client.request('load', READER);
    expect((await client.request('status', {})).loaded).toEqual(['reader']);
    await client.request('unload', {});
    expect((await client.request('status', {})).loaded).toEqual([]);
    expect(await client.request('read', { ...longRead, file: save(Buffer.alloc(24 * 8)), widths: [8] })).toMatchObject([
      { best: [0, 0, 0, 0] },
    ]);
    expect(client.pid).toBe(pid);
    await client.close();
    expect(await isRunning(pid)).toBe(false);
  });

  test('a kill ends that call, and the next restarts it', async () => {
    const client = newClient();
    await client.request('ping', {});
    const reading = client.request('read', longRead);
    await client.request('ping', {});
    process.kill(client.pid, 'SIGKILL');
    await expect(reading).rejects.toThrow(/RUNTIME_UNAVAILABLE.*SIGKILL/);
    expect(await client.request('ping', {})).toBe('pong');
  });

  test('a hang times out, and the next call works', async () => {
    const client = newClient({ timeoutMs: 3000 });
    await client.request('ping', {});
    const { pid } = client;
    process.kill(pid, 'SIGSTOP');
    await expect(client.request('ping', {})).rejects.toMatchObject({ code: 'PROVIDER_TIMEOUT' });
    expect(await client.request('ping', {})).toBe('pong');
    expect(await isRunning(pid)).toBe(false);
  });

  test('a cancelled call ends, and the same worker carries on', async () => {
    const client = newClient();
    await client.request('load', READER);
    const { pid } = client;
    await expect(client.request('read', longRead, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
      code: 'CANCELLED',
    });
    expect(await client.request('ping', {})).toBe('pong');
    expect(client.pid).toBe(pid);
  });

  test('survives noise on its output and bad lines on its input', async () => {
    const noisy = script(`echo 'a banner'; echo '{"id":"x"}'; (echo 'not json'; echo '[1]'; cat) | "${python}" "$@"`);
    expect((await newVision({ python: noisy }).ocr({ path: SAMPLE })).result.text).toBe(SAMPLE_TEXT);
  });

  test('each reply finds its request, however the stream is cut and whatever the names hold', async () => {
    const chop = save(
      `process.stdin.on('data', (bytes) => {
        for (let at = 0, step = 1; at < bytes.length; at += step, step = (step * 7) % 23)
          require('fs').writeSync(1, bytes.subarray(at, at + step));
      });`,
      'chop.cjs',
    );
    const chopped = `"${process.execPath}" "${chop}"`;
    const client = newClient({ python: script(`${chopped} | "${python}" "$@" | ${chopped}`) });
    const name = fc.string({ unit: fc.constantFrom(...'a "\\\n\r{}é\u2028😀'), maxLength: 8 });
    const read = ([label, steps]) =>
      client.request('read', { ...longRead, file: save(Buffer.alloc(96 * steps), `x${label}`), widths: [4 * steps] });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(name, fc.integer({ min: 1, max: 99 })), { maxLength: 8 }), async (rows) => {
        const replies = await Promise.all(rows.map(read));
        expect(replies.map(([{ best }]) => best.length)).toEqual(rows.map(([, steps]) => 2 * steps));
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test('does not outlive a host that is killed during inference', async () => {
    const host = await connect({ SK_VISION_STRUCTURED: '1' });
    await host.call('ocr', { path: SAMPLE });
    const [pid] = (await host.call('status')).structuredContent.pids;
    const long = save(await page('const total = items.reduce((sum, item) => sum + item.price, 0);\n'.repeat(600)));
    host.call('ocr', { path: long }).catch(() => {});
    const threads = () => execa('ps', [process.platform === 'darwin' ? '-M' : '-L', '-o', 'stat=', '-p', String(pid)]);
    await expect.poll(async () => (await threads()).stdout, { interval: 1, timeout: 30_000 }).toContain('R');
    process.kill(host.pid, 'SIGKILL');
    await expect.poll(() => isRunning(pid), { timeout: 5000 }).toBe(false);
  });

  test('names an interpreter that is missing, or lacks the libraries', async () => {
    await expect(newVision({ python: '/nowhere/python' }).ocr({ path: SAMPLE })).rejects.toThrow(
      /could not start.*SK_VISION_PYTHON/,
    );
    const bare = script(`exec "${python}" -S "$@"`);
    await expect(newVision({ python: bare }).ocr({ path: SAMPLE })).rejects.toThrow(
      /DEPENDENCY_MISSING.*numpy.*pip install/,
    );
  });
});

describe('set-up', { timeout: 300_000 }, () => {
  test('a failure names its cause and remedy, and the next call tries again', async () => {
    const place = folder();
    const uv = script(
      `[ "$1" = --version ] && exit 0; echo x >> "${place}/tries"; echo 'error: no route to the index' >&2; exit 2`,
    );
    const vision = newVision({ uv, venvDir: folder() });
    for (const tries of ['x', 'x\nx']) {
      await expect(vision.ocr({ path: SAMPLE })).rejects.toThrow(
        /PROVISION_FAILED.*no route to the index.*sk-vision setup/s,
      );
      expect((await execa('cat', [`${place}/tries`])).stdout).toBe(tries);
    }
  });

  test('with neither uv nor Python, says how to get uv', async () => {
    const { stderr } = await cli(['setup'], { PATH: folder(), SK_VISION_VENV_DIR: folder(), SK_VISION_UV: '' });
    expect(stderr).toMatch(/PROVISION_FAILED.*Neither uv nor Python.*Install uv/);
  });

  test('installs nothing when told not to', async () => {
    const venvDir = folder();
    await expect(newVision({ venvDir, autoProvision: false }).ocr({ path: SAMPLE })).rejects.toThrow(
      /DEPENDENCY_MISSING.*sk-vision setup/,
    );
    expect(readdirSync(venvDir)).toEqual([]);
  });

  test('with Python alone, two hosts finish an interrupted set-up once; setup repairs damage', async () => {
    const [venvDir, bin] = [folder(), folder()];
    symlinkSync((await execa(python, ['-c', 'import sys; print(sys._base_executable)'])).stdout, join(bin, 'python3'));
    const half = dirname(new Environment({ ...readSettings(), venvDir }).python);
    const env = { SK_VISION_VENV_DIR: venvDir, PATH: `${bin}:/usr/bin:/bin`, SK_VISION_UV: '' };
    const first = execa(process.execPath, [CLI, 'setup'], { env, detached: true, reject: false });
    for await (const line of first.iterable({ from: 'stderr' }))
      if (line.includes('Installing onnxruntime')) process.kill(-first.pid, 'SIGKILL');
    expect([existsSync(half), existsSync(join(half, '../complete'))]).toEqual([true, false]);

    const runs = await Promise.all([cli(['ocr', SAMPLE], env), cli(['ocr', SAMPLE], env)]);
    for (const { stdout } of runs) expect(stdout).toContain(SAMPLE_TEXT);
    expect(runs.filter(({ stderr }) => stderr.includes('Installing onnxruntime'))).toHaveLength(1);

    rmSync(join(half, '../lib'), { recursive: true });
    expect((await cli(['setup'], env)).stdout).toContain('Ready');
    const own = save('', 'notes.txt', venvDir);
    await cli(['clean', '--all'], env);
    expect([existsSync(half), existsSync(own)]).toEqual([false, true]);
  });
});
