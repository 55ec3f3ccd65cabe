import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { messageOf, VisionError } from '../errors.js';

export const CACHE_MEGABYTES = 1000;
/** A file this fresh may belong to a call in another process, so it is never dropped. */
const IN_USE_MS = 10 * 60_000;
const SWEEP_EVERY_BYTES = 20e6;

export const contentHash = (content: Uint8Array | string): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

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
    await this.withScratchFile(content, (scratch) => rename(scratch, path));
    // Sweeping by chance, in proportion to size, also serves commands that write once and exit.
    if (Math.random() * SWEEP_EVERY_BYTES < content.length) await this.sweep();
    return path;
  }

  async withScratchFile<T>(content: Uint8Array | string, use: (path: string) => Promise<T>): Promise<T> {
    const path = join(this.folder, `${randomUUID()}.tmp`);
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await writeFile(path, content, { mode: 0o600 });
    } catch (error) {
      await rm(path, { force: true }).catch(() => {});
      const remedy = 'Free some disk space, or set SK_VISION_CACHE_DIR to a folder that can be written.';
      throw new VisionError('STORAGE_FAILED', `Cannot write to the cache (${messageOf(error)}). ${remedy}`);
    }
    return use(path).finally(() => rm(path, { force: true }));
  }

  async sweep(): Promise<void> {
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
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
      total += size;
      if ((total > this.limit || path.endsWith('.tmp')) && Date.now() - mtimeMs > IN_USE_MS)
        await rm(path, { force: true });
    }
  }

  clear(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}
