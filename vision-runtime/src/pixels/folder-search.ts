import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelOptions } from '../call.js';
import { cancelled, messageOf, VisionError } from '../errors.js';
import { openPicture, type Picture } from '../image/decode.js';
import { readImageFile } from '../image/file.js';
import { contentHash, type Store } from '../image/store.js';
import { buildFingerprint } from '../package.js';
import { fingerprintOf, roughDistance, similarity } from './likeness.js';

export const MOST_FILES = 100_000;
const IMAGE_NAME = /\.(png|jpe?g|webp|gif|avif|tiff?|svg|bmp|ico|hei[cf])$/i;
const SKIPPED_FOLDER = /^(\.|node_modules$|sk-vision-store$)/;
const [ROUGHLY_ALIKE, CLOSE_LOOKS, ALIKE] = [8, 60, 0.72];
const AT_ONCE = 6;

/** For each path: a stamp that changes with the file, then its proportions and cells unless it could not be read. */
type Index = Record<string, [string, number?, string?]>;

export interface FolderSearch {
  matches: { path: string; similarity: number }[];
  scanned: number;
  /** Files that the deadline left for the next call. */
  waiting: number;
}

/** Each image under `root`, with its stamp. Links to folders are not followed. */
function listImages(root: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const folders = [root]; folders.length > 0; ) {
    const folder = folders.pop() ?? root;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name)) folders.push(path);
        const stats = IMAGE_NAME.test(entry.name) ? statSync(path, { throwIfNoEntry: false }) : undefined;
        if (stats?.isFile()) found.set(path, `${stats.size} ${stats.ctimeMs}`);
      }
    } catch (error) {
      if (folder === root)
        throw new VisionError('INVALID_INPUT', `Cannot search ${root} (${messageOf(error)}). Give a folder as "dir".`);
    }
    if (found.size > MOST_FILES)
      throw new VisionError('INVALID_INPUT', `${root} holds over ${MOST_FILES} images. Give a narrower "dir".`);
  }
  return found;
}

const openFile = async (path: string): Promise<Picture> => openPicture(await readImageFile(path, '.'));

async function updateIndex(
  root: string,
  store: Store,
  { signal, deadline, onProgress }: ModelOptions,
): Promise<{ index: Index; waiting: number }> {
  const name = `${contentHash(buildFingerprint() + root)}.index`;
  const known = (await store.readJson<Index>(name)) ?? {};
  const index: Index = {};
  const stale: [string, string][] = [];
  for (const [path, stamp] of listImages(root)) {
    if (known[path]?.[0] === stamp) index[path] = known[path];
    else stale.push([path, stamp]);
  }
  const total = stale.length;
  async function work(): Promise<void> {
    while (stale.length > 0 && !signal?.aborted && !deadline?.aborted) {
      const [[path, stamp]] = stale.splice(-1);
      const print = await openFile(path)
        .then(fingerprintOf)
        .catch(() => undefined);
      index[path] = print ? [stamp, print.aspect, print.cells.toString('base64')] : [stamp];
      if (stale.length % 200 === 199)
        onProgress?.(`Indexing ${total} images: ${Math.floor(100 - (100 * stale.length) / total)}%`);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (total > 0 || Object.keys(index).length < Object.keys(known).length) await store.writeJson(name, index);
  if (signal?.aborted) throw cancelled();
  return { index, waiting: stale.length };
}

/** Copies of `picture` under `root`, rescaled or recompressed, best first. */
export async function searchFolder(
  picture: Picture,
  root: string,
  store: Store,
  options: ModelOptions,
): Promise<FolderSearch> {
  const [wanted, { index, waiting }] = await Promise.all([fingerprintOf(picture), updateIndex(root, store, options)]);
  const ranked = Object.entries(index).flatMap(([path, [, aspect, cells]]) =>
    aspect && cells ? [{ path, distance: roughDistance(wanted, { aspect, cells: Buffer.from(cells, 'base64') }) }] : [],
  );
  const likely = ranked
    .filter(({ distance }) => distance < ROUGHLY_ALIKE)
    .sort((a, b) => a.distance - b.distance || a.path.localeCompare(b.path));
  const matches: FolderSearch['matches'] = [];
  for (const { path } of likely.slice(0, CLOSE_LOOKS)) {
    const likeness = await openFile(path)
      .then((other) => similarity(picture, other))
      .catch(() => 0);
    if (likeness >= ALIKE) matches.push({ path, similarity: Math.round(100 * likeness) / 100 });
  }
  return { matches: matches.sort((a, b) => b.similarity - a.similarity), scanned: ranked.length, waiting };
}
