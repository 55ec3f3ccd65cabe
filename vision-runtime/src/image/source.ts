import { VisionError } from '../errors.js';
import { readImageFile } from './file.js';
import { checkBytes } from './limits.js';
import type { Guard } from './permission.js';
import { contentHash, type Store } from './store.js';

const HANDLE = /^img:([0-9a-f]{16})$/;

/** An image's bytes, not yet decoded. */
export interface Source {
  name: string;
  bytes: Buffer;
  hash: string;
}

export interface SourceContext extends Guard {
  fetchTimeoutMs: number;
  signal?: AbortSignal;
}

function decodeDataUrl(url: string): Buffer {
  const [, header, data] = /^data:([^,]*),(.*)$/is.exec(url) ?? [];
  if (data === undefined) {
    throw new VisionError(
      'INVALID_INPUT',
      '"image" is not a data URL. Give "data:image/png;base64,...", or a file in "path".',
    );
  }
  checkBytes(data.length * 0.75, 'The data URL');
  const unescaped = Buffer.from(data)
    .toString('latin1')
    .replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Buffer.from(unescaped, /;base64$/i.test(header) ? 'base64' : 'latin1');
}

async function readBytes(path: string, context: SourceContext): Promise<{ name: string; bytes: Buffer }> {
  const address = path.trim();
  const hash = HANDLE.exec(address)?.[1];
  if (hash) {
    const bytes = await context.store.read(`${hash}.image`);
    if (bytes && contentHash(bytes) === hash) return { name: address, bytes };
    throw new VisionError(
      'FILE_NOT_FOUND',
      `The image ${address} is not in the cache. Give its file, or attach it again.`,
    );
  }
  if (!/^https?:\/\//i.test(address)) return readImageFile(path, context.directory, context);
  const { download } = await import('./download.js');
  return download(address, { timeoutMs: context.fetchTimeoutMs, signal: context.signal });
}

export async function readSource(
  { path, image }: { path?: string; image?: string },
  context: SourceContext,
): Promise<Source> {
  const dataUrl = image?.trim() || (path?.startsWith('data:') ? path : undefined);
  const read = dataUrl
    ? { name: 'The data URL', bytes: decodeDataUrl(dataUrl) }
    : path?.trim() && (await readBytes(path, context));
  if (!read)
    throw new VisionError(
      'INVALID_INPUT',
      'No image was given. Give "path" (a file, URL or handle) or "image" (a data URL).',
    );
  return { ...read, hash: contentHash(read.bytes) };
}

/** Keeps a copy, so that the handle outlives a pasted file. */
export async function keepForHandle({ hash, bytes }: Source, store: Store): Promise<string> {
  if (!(await store.touch(`${hash}.image`))) await store.write(`${hash}.image`, bytes);
  return `img:${hash}`;
}
