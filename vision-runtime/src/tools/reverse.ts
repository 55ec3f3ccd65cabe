import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as z from 'zod';
import { causeOf } from '../errors.js';
import type { Picture } from '../image/decode.js';
import { checkPermitted } from '../image/permission.js';
import { searchFolder } from '../pixels/folder-search.js';
import { expandHome } from '../settings.js';
import { imageInput, imageLine, imageOutput, openImage } from './image-input.js';
import { defineTool, jsonInput, type ToolContext } from './tool.js';

const providers = z.preprocess(
  (value: string | string[]) => (typeof value === 'string' ? value.toLowerCase().match(/\w+/g) : value),
  z.array(z.enum(['local', 'yandex'])).min(1),
);

const web = z.object({
  url: z.string().optional(),
  matches: z.array(z.object({ url: z.string(), title: z.string().optional() })),
  error: z.string().optional(),
});

async function searchWeb(
  picture: Picture,
  limit: number,
  { settings, signal }: ToolContext,
): Promise<z.output<typeof web>> {
  if (!settings.allowUpload)
    return { matches: [], error: 'Nothing was uploaded. Only the user can allow that, with SK_VISION_ALLOW_UPLOAD=1.' };
  const timeout = AbortSignal.timeout(settings.fetchTimeoutMs);
  try {
    const { searchYandex } = await import('../pixels/yandex.js');
    const { url, matches } = await searchYandex(
      picture,
      settings.yandexUrl,
      AbortSignal.any([timeout, signal ?? timeout]),
    );
    return { url, matches: matches.slice(0, limit) };
  } catch (error) {
    return { matches: [], error: `Yandex failed: ${causeOf(error)}. Try again later.` };
  }
}

export const reverse = defineTool({
  title: 'Reverse',
  description:
    'Find copies of an image in a folder, rescaled or recompressed. "yandex" uploads it, if the user allows.',
  input: z.strictObject({
    ...imageInput,
    providers: providers.default(['local']),
    dir: z.string().optional().describe('The workspace by default'),
    limit: jsonInput(z.int().min(1).max(25)).default(8),
  }),
  output: z.object({
    ...imageOutput,
    matches: z.array(z.object({ path: z.string(), similarity: z.number() })),
    scanned: z.int(),
    waiting: z.int(),
    web: web.optional(),
  }),
  async run({ dir = '.', limit, ...input }, context) {
    const { picture, source, summary } = await openImage(input, context);
    const folder = resolve(context.directory, expandHome(dir));
    await checkPermitted(await realpath(folder).catch(() => folder), context);
    const [local, found] = await Promise.all([
      searchFolder(picture, folder, context.store, context),
      input.providers.includes('yandex') ? searchWeb(picture, limit, context) : undefined,
    ]);
    return {
      ...summary,
      ...local,
      matches: local.matches.filter(({ path }) => path !== source.name).slice(0, limit),
      web: found,
    };
  },
  evidence: ({ matches, scanned, waiting, web: found, ...image }) =>
    [
      imageLine(image),
      `${matches.length} of ${scanned} local images match.`,
      ...matches.map(({ path, similarity }) => `${similarity} ${JSON.stringify(path)}`),
      ...(waiting > 0 ? [`${waiting} more images are not indexed yet; repeat this call to include them.`] : []),
      ...(found
        ? [
            found.error ?? `Yandex: ${found.url}`,
            ...found.matches.map(({ url, title }) => `${url} ${JSON.stringify(title ?? '')}`),
          ]
        : []),
    ].join('\n'),
});
