import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { cancelled, causeOf, VisionError } from '../errors.js';
import { opaqueWithin } from '../image/opaque.js';
import type { Settings } from '../settings.js';
import { type Answer, CAPTION_PROMPT, type Engine } from './engine.js';

const MOST_PIXELS = 2.1e6;
const RETRIES = 2;
const LONGEST_WAIT_S = 10;

const completion = z.object({
  choices: z.array(
    z.object({ message: z.object({ content: z.string().nullish() }), finish_reason: z.string().nullish() }),
  ),
});

function toAnswer(body: unknown, where: string): Answer {
  const choice = completion.safeParse(body).data?.choices[0];
  const text = choice?.message.content?.trim();
  if (text) return { text, ending: choice?.finish_reason === 'length' ? 'length' : 'complete' };
  throw new VisionError(
    'EMPTY_RESULT',
    `${where} gave an empty reply. Check that SK_VISION_MODEL names a vision model there, or raise max_tokens.`,
  );
}

/** A model behind an OpenAI-compatible chat endpoint. */
export function serverEngine({ baseUrl = '', apiKey, model, timeoutMs }: Settings): Engine {
  const url = new URL(baseUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, '').replace(/\/chat\/completions$/, '') || '/v1'}/chat/completions`;
  const where = `The server at ${url.origin}`;
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };

  async function post(body: string, signal: AbortSignal): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      // A redirect would carry the picture to a host that the user did not name.
      const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'error' });
      const { ok, status } = response;
      if (ok) return toAnswer(await response.json().catch(() => signal.throwIfAborted()), where);
      const said = await response.text();
      if (status === 401 || status === 403)
        throw new VisionError('RUNTIME_UNAVAILABLE', `${where} refused the key (${status}). Check SK_VISION_API_KEY.`);
      const passing = status === 429 || status >= 500;
      if (!passing || tries > RETRIES) {
        const remedy = passing
          ? `It was tried ${tries} times; call again later.`
          : 'Check SK_VISION_BASE_URL and SK_VISION_MODEL.';
        throw new VisionError(
          'RUNTIME_UNAVAILABLE',
          `${where} answered ${status}: ${(apiKey ? said.replaceAll(apiKey, '') : said).slice(0, 300)}. ${remedy}`,
        );
      }
      await sleep(1000 * Math.min(LONGEST_WAIT_S, Number(response.headers.get('retry-after')) || tries / 2), null, {
        signal,
      });
    }
  }

  return {
    name: `${model} at ${url.origin}`,
    async answer({ picture }, { question, temperature, most }, { signal }) {
      const png = await opaqueWithin(picture, MOST_PIXELS).png().toBuffer();
      const content = [
        { type: 'image_url', image_url: { url: `data:image/png;base64,${png.toString('base64')}` } },
        { type: 'text', text: question || CAPTION_PROMPT },
      ];
      const body = JSON.stringify({
        model,
        temperature,
        max_tokens: most,
        stream: false,
        messages: [{ role: 'user', content }],
      });
      const deadline = AbortSignal.timeout(timeoutMs);
      return post(body, AbortSignal.any([deadline, signal ?? deadline])).catch((error) => {
        if (error instanceof VisionError) throw error;
        if (signal?.aborted) throw cancelled();
        if (deadline.aborted)
          throw new VisionError(
            'PROVIDER_TIMEOUT',
            `${where} gave no answer within ${timeoutMs / 1000} s. Check its load, then call again.`,
          );
        throw new VisionError(
          'RUNTIME_UNAVAILABLE',
          `${where} cannot be reached (${causeOf(error)}). Start it, or correct SK_VISION_BASE_URL.`,
        );
      });
    },
  };
}
