import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Store } from '../vision-runtime/src/image/store.js';
import { sum } from '../vision-runtime/src/statistics.js';
import { folder, newVision, SAMPLE, SAMPLE_TEXT, save } from './support/harness.js';

test('a picture seen before gives the same evidence without Python, and a damaged entry is read again', async () => {
  const cacheDir = folder();
  const first = await newVision({ cacheDir }).inspect({ path: SAMPLE });
  const later = newVision({ cacheDir });
  expect(await later.inspect({ path: SAMPLE })).toEqual(first);
  expect((await later.status()).result.pids).toEqual([]);

  const store = new Store(cacheDir).folder;
  expect(statSync(store).mode & 0o077).toBe(0);
  for (const name of readdirSync(store)) {
    expect(statSync(join(store, name)).mode & 0o077).toBe(0);
    if (name.endsWith('.text')) writeFileSync(join(store, name), '[]');
  }
  expect((await later.inspect({ path: SAMPLE })).result.text).toBe(SAMPLE_TEXT);
});

test('a burst of writes stays within the limit, and spares what is in use', async () => {
  const store = new Store(folder(), 10_000);
  await store.write('wanted', 'x');
  await store.withScratchFile('x', async (scratch) => {
    for (let at = 0; at < 100; at++) {
      await sleep(2);
      await store.touch('wanted');
      await store.write(`entry-${at}`, 'x'.repeat(1000));
      expect(sum(readdirSync(store.folder).map((name) => statSync(join(store.folder, name)).size))).toBeLessThan(
        10_000,
      );
    }
    expect(readdirSync(store.folder)).toEqual(expect.arrayContaining(['wanted', 'entry-99', basename(scratch)]));
  });
});

test("a killed host's scratch file goes in a later sweep", async () => {
  const store = new Store(folder());
  await store.write('kept', 'x');
  utimesSync(save('x', 'left.tmp', store.folder), 0, 0);
  await store.sweep();
  expect(readdirSync(store.folder)).toEqual(['kept']);
});

test('a cache that cannot be written is named', async () => {
  await expect(newVision({ cacheDir: save('') }).ocr({ path: SAMPLE })).rejects.toThrow(
    /STORAGE_FAILED.*SK_VISION_CACHE_DIR/,
  );
});
