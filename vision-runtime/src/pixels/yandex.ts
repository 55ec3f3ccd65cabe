import { decodeHTML } from 'entities';
import * as z from 'zod';
import type { Picture } from '../image/decode.js';
import { opaqueWithin } from '../image/opaque.js';

const MOST_PIXELS = 2e6;
const UPLOAD = {
  format: 'json',
  request: JSON.stringify({ blocks: [{ block: 'b-page_type_search-by-image__link' }] }),
};

const uploaded = z.object({ blocks: z.array(z.object({ params: z.object({ cbirId: z.string() }) })).min(1) });
const pageState = z.object({
  initialState: z.object({
    cbirSites: z.object({ sites: z.array(z.object({ url: z.string(), title: z.string().optional() })) }),
  }),
});

export interface WebMatches {
  /** The page of results. */
  url: string;
  matches: { url: string; title?: string }[];
}

/** Uploads a fresh JPEG of the picture, which carries no tags or file name, and reads the pages that show it. */
export async function searchYandex(picture: Picture, origin: string, signal: AbortSignal): Promise<WebMatches> {
  const address = (query: Record<string, string>): string =>
    `${origin}/images/search?${new URLSearchParams({ rpt: 'imageview', ...query })}`;
  // An upload without the landing page's cookies is refused.
  const landing = await fetch(address({}), { signal });
  await landing.body?.cancel();
  const headers = {
    referer: address({}),
    cookie: landing.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; '),
  };
  const body = new FormData();
  body.set(
    'upfile',
    new Blob([new Uint8Array(await opaqueWithin(picture, MOST_PIXELS).jpeg().toBuffer())], { type: 'image/jpeg' }),
    'image.jpg',
  );
  const reply = await fetch(address(UPLOAD), { method: 'POST', headers, body, signal, redirect: 'error' });
  const id = uploaded.safeParse(await reply.json().catch(() => undefined)).data?.blocks[0].params.cbirId;
  if (!id) throw new Error(`it did not accept the upload (status ${reply.status}; perhaps a captcha)`);

  const url = address({ cbir_id: id });
  const page = await (await fetch(url, { headers, signal })).text();
  const states = [...page.matchAll(/data-state="(\{[^"]*cbirSites[^"]*)"/g)].map(
    ([, state]) => pageState.safeParse(JSON.parse(decodeHTML(state))).data,
  );
  const sites = states.find(Boolean)?.initialState.cbirSites.sites;
  if (!sites) throw new Error(`its results could not be read; open ${url}`);
  return { url, matches: sites.map((site) => ({ url: site.url, title: site.title?.slice(0, 140) })) };
}
