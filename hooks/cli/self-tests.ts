import { VisionError } from '../../vision-runtime/src/errors.js';
import { openPicture, type Picture } from '../../vision-runtime/src/image/decode.js';
import { readSource } from '../../vision-runtime/src/image/source.js';
import type { Engine } from '../../vision-runtime/src/model/engine.js';
import { readText } from '../../vision-runtime/src/text/read.js';
import { READER } from '../../vision-runtime/src/text/reader.js';
import { readingText } from '../../vision-runtime/src/text/reading.js';
import type { ToolContext } from '../../vision-runtime/src/tools/tool.js';

const SAMPLE_TEXT = 'sk-vision reads 0123456789';
const RED_DISC =
  '<svg xmlns="http://www.w3.org/2000/svg" width="378" height="378"><rect width="378" height="378" fill="#fff"/><circle cx="265" cy="113" r="75" fill="#e00000"/></svg>';

const open = async (input: { path?: string; image?: string }, { store }: ToolContext): Promise<Picture> =>
  openPicture(await readSource(input, { store, directory: READER.source, fetchTimeoutMs: 0 }));

export async function testReader(context: ToolContext): Promise<string> {
  const text = readingText(
    (await readText(await open({ path: 'self-test.png' }, context), undefined, context)).reading,
  );
  if (text === SAMPLE_TEXT) return 'read the test picture';
  throw new VisionError('RUNTIME_UNAVAILABLE', `The test picture was read as "${text}". Reinstall sk-vision.`);
}

/** Asks about a red disc in the top right, which any working model sees. */
export async function testModel(engine: Engine, context: ToolContext): Promise<string> {
  const subject = {
    picture: await open({ image: `data:,${encodeURIComponent(RED_DISC)}` }, context),
    key: `self-test ${Date.now()}`,
  };
  const fail = (what: string): VisionError =>
    new VisionError(
      'RUNTIME_UNAVAILABLE',
      `Shown a red disc, ${engine.name} ${what}. Run "sk-vision clean --all" and set it up again; if it still fails, report this as a bug.`,
    );
  const { text } = await engine.answer(
    subject,
    { question: 'What color is the circle?', temperature: 0, most: 16 },
    context,
  );
  if (!/\bred\b/i.test(text)) throw fail(`called its colour ${JSON.stringify(text)}`);
  if (!engine.locate) return `${engine.name} named the test picture's colour`;
  const [[x1, y1, x2, y2] = []] = (await engine.locate(subject, 'detect', 'red circle', context)).map(({ box }) => box);
  if (![x1 - 0.5, y1 - 0.1, x2 - 0.9, y2 - 0.5].every((error) => Math.abs(error) < 0.1))
    throw fail('did not find its box');
  return `${engine.name} named and located the test picture's disc`;
}
