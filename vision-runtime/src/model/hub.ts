// The hub's Python client starts a download afresh in each process. A 4 GB file must survive a closed host.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, readFileSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import * as z from 'zod';
import type { Settings } from '../settings.js';
import type { Repository } from './catalogue.js';

/** Weights as safetensors, and the text files beside them: never pickles or code. */
const WANTED = /^[\w.-]+\.(safetensors|json|txt|model|jinja)$/;
const SHA256 = /[0-9a-f]{64}/;
const listing = z.object({
  sha: z.string().regex(/^[0-9a-f]{40}$/),
  siblings: z.array(z.object({ rfilename: z.string() })),
});

export interface HubFile {
  name: string;
  url: string;
  bytes: number;
  sha256?: string;
}

export class Hub {
  private readonly dispatcher = new EnvHttpProxyAgent({ headersTimeout: 120_000, bodyTimeout: 120_000 });

  constructor(
    private readonly settings: Settings,
    private readonly signal: AbortSignal,
  ) {}

  async list(repository: Repository): Promise<{ revision: string; files: HubFile[] }> {
    const { revision, files } =
      repository.revision && repository.files
        ? { revision: repository.revision, files: repository.files }
        : await this.newest(repository.name);
    const describe = async ([name, pinned]: [string, string]): Promise<HubFile> => {
      const url = `${this.settings.hubUrl}/${repository.name}/resolve/${revision}/${name}`;
      // A large file's size and hash are on the hub's redirect, not on the storage that it leads to.
      const first = await this.request(url, { method: 'HEAD', redirect: 'manual' });
      const { headers } =
        first.ok || first.headers.has('x-linked-size') ? first : await this.request(url, { method: 'HEAD' });
      const sha256 = pinned || SHA256.exec(headers.get('x-linked-etag') ?? headers.get('etag') ?? '')?.[0];
      return { name, url, bytes: Number(headers.get('x-linked-size') ?? headers.get('content-length')), sha256 };
    };
    return { revision, files: await Promise.all(Object.entries(files).map(describe)) };
  }

  /** Continues any earlier attempt. The file appears at `path` only once it is whole and checked. */
  async download(file: HubFile, path: string, onBytes: (soFar: number) => void): Promise<void> {
    const partial = `${path}.incomplete`;
    let size = statSync(partial, { throwIfNoEntry: false })?.size ?? 0;
    if (size === 0 || size < file.bytes) {
      const response = await this.request(file.url, {}, size ? { range: `bytes=${size}-` } : {});
      if (response.status !== 206) size = 0;
      const target = createWriteStream(partial, { flags: size ? 'a' : 'w' });
      async function* counted(): AsyncGenerator<Uint8Array> {
        for await (const chunk of response.body ?? []) {
          size += chunk.length;
          onBytes(size);
          yield chunk;
        }
      }
      await pipeline(counted(), target);
    }
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(partial)) hash.update(chunk);
    if ((file.bytes && size !== file.bytes) || (file.sha256 && hash.digest('hex') !== file.sha256)) {
      await rm(partial);
      throw new Error(`${file.name} arrived corrupt, and was discarded`);
    }
    await rename(partial, path);
  }

  private async newest(name: string): Promise<{ revision: string; files: Record<string, string> }> {
    const { sha, siblings } = listing.parse(
      await (await this.request(`${this.settings.hubUrl}/api/models/${name}`)).json(),
    );
    const names = siblings.map(({ rfilename }) => rfilename).filter((file) => WANTED.test(file));
    if (!names.some((file) => file.endsWith('.safetensors'))) throw new Error('it has no safetensors weights');
    return { revision: sha, files: Object.fromEntries(names.map((file) => [file, ''])) };
  }

  private async request(url: string, init: RequestInit = {}, extra: Record<string, string> = {}): Promise<Response> {
    const saved = join(this.settings.hubHome, 'token');
    const token = this.settings.hubToken ?? (existsSync(saved) && readFileSync(saved, 'utf8').trim());
    const headers = { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }), ...extra };
    const response = await fetch(url, { ...init, headers, signal: this.signal, dispatcher: this.dispatcher });
    if (response.status < 400) return response;
    await response.body?.cancel();
    const hint = [401, 403, 404].includes(response.status) ? ' (check the name; a gated model needs HF_TOKEN)' : '';
    throw new Error(`the hub refused it with status ${response.status}${hint}`);
  }
}
