import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../vision-runtime/src/image/store.js';
import { folder, newVision, SAMPLE, SAMPLE_TEXT, save } from './support/harness.js';

test('a picture seen before gives the same evidence without Python, and a damaged entry is read again', async () => {
  const cacheDir = folder();
  const first = await newVision({ cacheDir }).inspect({ path: SAMPLE });
  const later = newVision({ cacheDir });
  expect(await later.inspect({ path: SAMPLE })).toEqual(first);
  expect((await later.status()).result.pids).toEqual([]);

  const store = new Store(cacheDir).folder;
  for (const name of readdirSync(store)) {
    expect(statSync(join(store, name)).mode & 0o077).toBe(0);
    if (name.endsWith('.text')) writeFileSync(join(store, name), '[]');
  }
  expect((await later.inspect({ path: SAMPLE })).result.text).toBe(SAMPLE_TEXT);
});

test('a full cache drops its oldest files, but none in recent use', async () => {
  const store = new Store(folder(), 250);
  for (const [name, minutesOld] of Object.entries({ oldest: 90, old: 60, recent: 30, 'in-use': 0 })) {
    const time = new Date(Date.now() - minutesOld * 60_000);
    utimesSync(await store.write(name, 'x'.repeat(100)), time, time);
  }
  await store.sweep();
  expect(readdirSync(store.folder).sort()).toEqual(['in-use', 'recent']);
});

test('a cache that cannot be written is named', async () => {
  await expect(newVision({ cacheDir: save('') }).ocr({ path: SAMPLE })).rejects.toThrow(
    /STORAGE_FAILED.*SK_VISION_CACHE_DIR/,
  );
});
