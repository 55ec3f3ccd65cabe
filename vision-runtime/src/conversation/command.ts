// `/vision [path] [question]`, for any host.
import { asVisionError, VisionError } from '../errors.js';
import { retitled, wrap } from '../evidence/wrap.js';
import { CAPTION_PROMPT } from '../model/engine.js';
import { type OpenImage, openImage } from '../tools/image-input.js';
import { inspect } from '../tools/inspect.js';
import { readScreen } from '../tools/screen-text.js';
import type { ToolContext } from '../tools/tool.js';
import { mentionsIn } from './mentions.js';
import type { Clue } from './protocol.js';

const NO_IMAGE =
  'No image was found in this chat. Tell the user to paste or attach one, or to run /vision with its path.';
const FOLLOW_UP = 'For more, give the handle above as "path" to any sk_vision tool.';

async function firstThatOpens<T extends { path: string }>(
  candidates: T[],
  context: ToolContext,
): Promise<(T & { image: OpenImage }) | undefined> {
  for (const candidate of candidates) {
    try {
      return { ...candidate, image: await openImage(candidate, context) };
    } catch (error) {
      if (asVisionError(error).code !== 'FILE_NOT_FOUND') throw error;
    }
  }
}

async function chooseImage(
  request: string,
  clues: Clue[],
  context: ToolContext,
): Promise<{ image: OpenImage; question: string } | undefined> {
  const mentions = mentionsIn(request);
  const named = await firstThatOpens(mentions, context);
  if (named) return { image: named.image, question: named.rest };
  // A file that was asked for by name must not be swapped for another.
  const asked = mentions.find(
    ({ path }) => request.startsWith(path) && !/(?<!\\) /.test(path.replace(/^(['"]).*\1$|^[~./].*/, '')),
  );
  if (asked)
    throw new VisionError(
      'FILE_NOT_FOUND',
      `There is no image ${asked.path}. Check the name; a relative path starts from ${context.directory}.`,
    );
  for (const clue of clues.toReversed()) {
    if ('url' in clue) return { image: await openImage({ path: clue.url }, context), question: request };
    // A web address is fetched only when the command itself names it.
    const local = mentionsIn(clue.text)
      .filter(({ path }) => !/https?:\/\//i.test(path))
      .reverse();
    const found = await firstThatOpens(local, context).catch(() => undefined);
    if (found) return { image: found.image, question: request };
  }
}

/** The block for the model. `clues` are the chat so far, oldest first. A fault is told in the block, never thrown. */
export async function runCommand(request: string, clues: Clue[], context: ToolContext): Promise<string> {
  try {
    // `opencode run` quotes an argument that has spaces in it.
    const chosen = await chooseImage(request.trim().replace(/^"([^"]* [^"]*)"$/, '$1'), clues, context);
    if (!chosen) return wrap('COMMAND', NO_IMAGE);
    const { models, settings } = context;
    const { photo } = await readScreen(chosen.image, undefined, context);
    // On a CPU a model takes a minute, and the chat model can answer about a screenshot from the measurements.
    const isQuick = models.installed && (Boolean(settings.baseUrl) || (await models.runsOnGpu()));
    const question = photo ? chosen.question || CAPTION_PROMPT : isQuick ? chosen.question : '';
    const { evidence } = await inspect.call({ path: chosen.image.summary.handle, question }, context);
    return retitled(evidence, 'COMMAND', FOLLOW_UP);
  } catch (error) {
    return wrap('COMMAND', asVisionError(error).message);
  }
}
