import * as z from 'zod';
import { maskReading } from '../evidence/secrets.js';
import type { Rect } from '../image/rect.js';
import { contentHash } from '../image/store.js';
import { buildFingerprint } from '../package.js';
import { readText, type Screen } from '../text/read.js';
import { READER } from '../text/reader.js';
import { readingText } from '../text/reading.js';
import { boxOutput, type OpenImage } from './image-input.js';
import type { ToolContext } from './tool.js';

export const textOutput = z.object({
  text: z.string(),
  /** Why some text was left unread. */
  note: z.string().optional(),
  lines: z.array(
    z.object({
      text: z.string(),
      box: boxOutput,
      confidence: z.number(),
      pane: z.int(),
      number: z.int().optional(),
      unread: z.string().optional(),
    }),
  ),
  panes: z.array(z.object({ box: boxOutput, monospace: z.boolean() })),
  uncertain: z.array(z.object({ text: z.string(), box: boxOutput, alternatives: z.array(z.string()) })),
});

/** Where a result is cached. The name changes with the picture, the code and `variant`. */
export const entryName = ({ source }: OpenImage, variant: unknown, kind: string): string =>
  `${contentHash(JSON.stringify([buildFingerprint(), source.hash, variant]))}.${kind}`;

/** Reads a picture once, and masks its secrets on the way out. */
export async function readScreen(image: OpenImage, region: Rect | undefined, context: ToolContext): Promise<Screen> {
  const name = entryName(image, region, 'text');
  let screen = await context.store.readJson<Screen>(name);
  if (!screen) {
    context.workers.light.warmUp(READER);
    screen = await readText(image.picture, region, context);
    if (!screen.missing) await context.store.writeJson(name, screen);
  }
  return context.settings.showSecrets ? screen : { ...screen, reading: maskReading(screen.reading) };
}

export function textResult({ reading, photo, missing }: Screen): z.output<typeof textOutput> {
  return {
    text: readingText(reading),
    ...(missing && {
      note: `${photo ? 'Lettering in photographs' : 'Chinese or Japanese'} needs PP-OCR, which is ${missing.state}: ${missing.note}`,
    }),
    lines: reading.flatMap(({ lines }, pane) =>
      lines.filter(({ text }) => text).map(({ uncertain: _doubts, words: _words, ...line }) => ({ ...line, pane })),
    ),
    panes: reading.map(({ box, monospace }) => ({ box, monospace })),
    uncertain: reading.flatMap(({ lines }) => lines.flatMap(({ uncertain }) => uncertain)),
  };
}
