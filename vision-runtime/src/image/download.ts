import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { type IncomingMessage, get as plainGet } from 'node:http';
import { get as secureGet } from 'node:https';
import ipaddr from 'ipaddr.js';
import { cancelled, messageOf, VisionError } from '../errors.js';
import { checkBytes } from './limits.js';

const MAX_REDIRECTS = 5;
const LOCAL_RANGES = ['loopback', 'private', 'uniqueLocal', 'carrierGradeNat'];
// Names that can only mean the user's own machine or network.
const LOCAL_NAME = /^[^.]+$|\.(localhost|local|lan|internal|test|home\.arpa)$/;

export interface DownloadOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  resolve?: (hostname: string) => Promise<LookupAddress[]>;
}

/** A local address is allowed only when the URL as given names it: that is the user's dev server. */
async function allowedAddresses(url: URL, given: URL, { resolve }: DownloadOptions): Promise<LookupAddress[]> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = await (resolve?.(host) ?? lookup(host, { all: true }));
  const named = url.hostname === given.hostname && (ipaddr.isValid(host) || LOCAL_NAME.test(host));
  const allowed = addresses.filter(({ address }) => {
    const range = ipaddr.process(address).range();
    return range === 'unicast' || (named && LOCAL_RANGES.includes(range));
  });
  if (allowed.length === 0) throw new Error(`it leads to ${addresses[0].address}, a private or link-local address`);
  return allowed;
}

function get(url: URL, addresses: LookupAddress[], signal: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? secureGet : plainGet)(
      url,
      {
        signal,
        agent: false,
        headers: { accept: 'image/*', 'user-agent': 'sk-vision' },
        // Connects to the addresses that were checked, not to a second answer from DNS.
        lookup: (_, { all }, done) =>
          all ? done(null, addresses) : done(null, addresses[0].address, addresses[0].family),
      },
      resolve,
    ).on('error', reject);
  });
}

async function follow(given: URL, signal: AbortSignal, options: DownloadOptions): Promise<Buffer> {
  let url = given;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await get(url, await allowedAddresses(url, given, options), signal);
    try {
      const { statusCode = 0, headers } = response;
      if (statusCode >= 300 && statusCode < 400 && headers.location) {
        url = new URL(headers.location, url);
        continue;
      }
      if (statusCode !== 200) throw new Error(`the server answered ${statusCode}`);
      checkBytes(Number(headers['content-length'] ?? 0), 'The download');
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of response) {
        size += chunk.length;
        checkBytes(size, 'The download');
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } finally {
      response.destroy();
    }
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

export async function download(address: string, options: DownloadOptions): Promise<{ name: string; bytes: Buffer }> {
  if (!URL.canParse(address))
    throw new VisionError('INVALID_INPUT', `"${address}" is not a valid URL. Check its spelling.`);
  const url = new URL(address);
  // Passwords and signed queries stay out of the evidence.
  const name = url.origin + url.pathname;
  const deadline = AbortSignal.timeout(options.timeoutMs);
  try {
    return { name, bytes: await follow(url, AbortSignal.any([deadline, options.signal ?? deadline]), options) };
  } catch (error) {
    if (error instanceof VisionError) throw error;
    if (options.signal?.aborted) throw cancelled();
    const cause = deadline.aborted ? `it took over ${options.timeoutMs / 1000} s` : messageOf(error);
    throw new VisionError(
      'FETCH_FAILED',
      `Cannot fetch ${name}: ${cause}. Check the URL, or save the image and give its path.`,
    );
  }
}
