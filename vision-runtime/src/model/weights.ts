import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod';
import type { CallOptions } from '../call.js';
import { causeOf, VisionError } from '../errors.js';
import { withLock } from '../lock.js';
import type { Settings } from '../settings.js';
import { sum } from '../statistics.js';
import { checkDisk, checkMemory, formatBytes } from '../worker/room.js';
import type { Repository } from './catalogue.js';

/** Weights, caches and torch itself, as a multiple of the weights' size. */
const MEMORY_PER_BYTE = 1.35;

/** What one repository needs, and which of those files we put in the hub's cache ourselves. */
const receipt = z.object({ folder: z.string(), files: z.array(z.string()), ours: z.array(z.string()) });

export const receiptsFolder = ({ venvDir }: Settings): string => join(venvDir, 'sk-vision-downloads');
const receiptPath = (settings: Settings, name: string): string =>
  join(receiptsFolder(settings), `${encodeURIComponent(name)}.json`);

function readReceipt(path: string): z.infer<typeof receipt> | undefined {
  try {
    return receipt.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

const cacheFolder = ({ hubCache }: Settings, name: string): string =>
  join(hubCache, `models--${name.replaceAll('/', '--')}`);

/** The folder that holds a repository's files, if they are all on this machine. */
export function findWeights(settings: Settings, { name, revision, files }: Repository): string | undefined {
  const own = isAbsolute(name) ? name : settings.modelsDir && join(settings.modelsDir, name);
  if (own && existsSync(own)) return own;
  const known =
    revision && files
      ? { folder: join(cacheFolder(settings, name), 'snapshots', revision), files: Object.keys(files) }
      : readReceipt(receiptPath(settings, name));
  return known?.files.every((file) => existsSync(join(known.folder, file))) ? known.folder : undefined;
}

export function checkFits(name: string, folder: string): void {
  const weights = readdirSync(folder).filter((file) => file.endsWith('.safetensors'));
  checkMemory(MEMORY_PER_BYTE * sum(weights.map((file) => statSync(join(folder, file)).size)), name);
}

async function fetchMissing(
  settings: Settings,
  repository: Repository,
  { signal, onProgress }: Required<CallOptions>,
): Promise<void> {
  const { name } = repository;
  const hub = new (await import('./hub.js')).Hub(settings, signal);
  const { revision, files } = await hub.list(repository);
  const folder = join(cacheFolder(settings, name), 'snapshots', revision);
  const missing = files.filter((file) => !existsSync(join(folder, file.name)));
  const total = sum(missing.map(({ bytes }) => bytes));
  const begun = sum(
    missing.map((file) => statSync(join(folder, `${file.name}.incomplete`), { throwIfNoEntry: false })?.size ?? 0),
  );
  await mkdir(folder, { recursive: true });
  await checkDisk(folder, total - begun, name, 'HF_HOME');
  checkMemory(MEMORY_PER_BYTE * sum(files.map(({ bytes }) => bytes)), name);

  const path = receiptPath(settings, name);
  const ours = new Set([...(readReceipt(path)?.ours ?? []), ...missing.map((file) => join(folder, file.name))]);
  await writeFile(path, JSON.stringify({ folder, files: files.map((file) => file.name), ours: [...ours] }));
  let done = 0;
  for (const file of missing) {
    const report = (soFar: number): void =>
      onProgress(`Downloading ${name} (${formatBytes(total)}): ${Math.floor((100 * (done + soFar)) / (total || 1))}%`);
    await hub.download(file, join(folder, file.name), report);
    done += file.bytes;
  }
}

/** Downloads into the Hugging Face cache, in its layout, so that other programs share the files. */
export async function downloadWeights(
  settings: Settings,
  repository: Repository,
  job: Required<CallOptions>,
): Promise<void> {
  const { name } = repository;
  if (findWeights(settings, repository)) return;
  if (isAbsolute(name)) throw new VisionError('INVALID_INPUT', `There is no folder ${name}. Correct SK_VISION_MODEL.`);
  job.onProgress(`Looking up ${name}`);
  try {
    if (settings.hubOffline) throw new Error('HF_HUB_OFFLINE is set');
    await withLock(
      receiptPath(settings, name),
      async () => findWeights(settings, repository) || fetchMissing(settings, repository, job),
    );
  } catch (error) {
    if (error instanceof VisionError) throw error;
    const remedy = `Run "sk-vision setup --model" to try again, or put a copy in <SK_VISION_MODELS_DIR>/${name}.`;
    throw new VisionError('PROVISION_FAILED', `Cannot download ${name}: ${causeOf(error)}. ${remedy}`);
  }
}

/** Removes the files that we downloaded, and leaves those that were in the cache already. */
export async function removeWeights(settings: Settings): Promise<void> {
  const folder = receiptsFolder(settings);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    for (const path of readReceipt(join(folder, name))?.ours ?? []) {
      await Promise.all([path, `${path}.incomplete`].map((each) => rm(each, { force: true })));
    }
  }
  await rm(folder, { recursive: true, force: true });
}
