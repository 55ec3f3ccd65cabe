import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, unlink, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { messageOf, VisionError } from '../errors.js';

export const CACHE_MEGABYTES = 1000;
/** A scratch file this fresh may belong to a call in another process. An older one was left by a killed host. */
const SCRATCH_LIFE_MS = 60 * 60_000;
/** As shares of the limit: what a sweep keeps, and how much is written between two sweeps on average. */
const [KEPT, SWEEP_EVERY] = [0.85, 0.01];

export const contentHash = (content: Uint8Array | string): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

const cannotWrite = (error: unknown): VisionError =>
  new VisionError(
    'STORAGE_FAILED',
    `Cannot write to the cache (${messageOf(error)}). Free some disk space, or set SK_VISION_CACHE_DIR to a folder that can be written.`,
  );

/** Windows refuses while a cancelled worker still has the file open. A later sweep takes it. */
const discard = (path: string): Promise<void> => unlink(path).catch(() => {});

/** Images, results and scratch files, private to the user. The least recently used go first. */
export class Store {
  /** A folder of its own, since the cache directory may hold the environments or a user's files. */
  readonly folder: string;

  constructor(
    cacheDir: string,
    private readonly limit = CACHE_MEGABYTES * 1e6,
  ) {
    this.folder = join(cacheDir, 'sk-vision-store');
  }

  async read(name: string): Promise<Buffer | undefined> {
    return (await this.touch(name)) ? readFile(join(this.folder, name)).catch(() => undefined) : undefined;
  }

  /** gzip's checksum turns a damaged entry into a miss. */
  async readJson<T>(name: string): Promise<T | undefined> {
    const entry = await this.read(name);
    try {
      return entry && JSON.parse(gunzipSync(entry).toString());
    } catch {
      return undefined;
    }
  }

  async writeJson(name: string, value: unknown): Promise<void> {
    await this.write(name, gzipSync(JSON.stringify(value), { level: 1 }));
  }

  /** A picture that a tool made, named by its content. Returns its path. */
  writeOutput(png: Uint8Array): Promise<string> {
    return this.write(`${contentHash(png)}.png`, png);
  }

  /** Marks a file as just used. False when it is not there. */
  touch(name: string): Promise<boolean> {
    const now = new Date();
    return utimes(join(this.folder, name), now, now).then(
      () => true,
      () => false,
    );
  }

  async write(name: string, content: Uint8Array | string): Promise<string> {
    const path = join(this.folder, name);
    await this.withScratchFile(content, (scratch) =>
      // Windows will not replace a file that is being read. A name always stands for the same content.
      rename(scratch, path).catch((error) => existsSync(path) || Promise.reject(cannotWrite(error))),
    );
    // Sweeping by chance, in proportion to size, also serves commands that write once and exit.
    if (Math.random() * SWEEP_EVERY * this.limit < content.length) await this.sweep();
    return path;
  }

  async withScratchFile<T>(content: Uint8Array | string, use: (path: string) => Promise<T>): Promise<T> {
    const path = join(this.folder, `${randomUUID()}.tmp`);
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 })
        .then(() => writeFile(path, content, { mode: 0o600 }))
        .catch((error) => Promise.reject(cannotWrite(error)));
      return await use(path);
    } finally {
      await discard(path);
    }
  }

  /** A call marks each file as used before it needs it, so only files that nobody has asked for lately can go. */
  async sweep(): Promise<void> {
    const paths = (await readdir(this.folder).catch(() => [])).map((name) => join(this.folder, name));
    const found = await Promise.all(
      paths.map((path) =>
        stat(path).then(
          ({ size, mtimeMs }) => [{ path, size, mtimeMs }],
          () => [],
        ),
      ),
    );
    let total = 0;
    for (const { path, size, mtimeMs } of found.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      const isScratch = path.endsWith('.tmp');
      if (!isScratch) total += size;
      if (isScratch ? Date.now() - mtimeMs > SCRATCH_LIFE_MS : total > Math.max(size, KEPT * this.limit))
        await discard(path);
    }
  }

  clear(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
