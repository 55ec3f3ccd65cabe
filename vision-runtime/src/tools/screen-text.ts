import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { maskReading } from '../evidence/secrets.js';
import type { Rect } from '../image/rect.js';
import { contentHash } from '../image/store.js';
import { buildFingerprint } from '../package.js';
import { readText } from '../text/read.js';
import { type Reading, readingText } from '../text/reading.js';
import { boxOutput, type OpenImage } from './image-input.js';
import type { ToolContext } from './tool.js';

export const textOutput = z.object({
  text: z.string(),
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

const FINGERPRINT = buildFingerprint();

/** gzip's checksum turns a damaged entry into a miss. */
function unpack(entry: Buffer | undefined): Reading | undefined {
  try {
    return entry && JSON.parse(gunzipSync(entry).toString());
  } catch {
    return undefined;
  }
}

/** Reads a picture once, and masks its secrets on the way out. */
export async function readScreen(
  { source, picture }: OpenImage,
  region: Rect | undefined,
  context: ToolContext,
): Promise<Reading> {
  const name = `${contentHash(JSON.stringify([FINGERPRINT, source.hash, region]))}.text`;
  let reading = unpack(await context.store.read(name));
  if (!reading) {
    context.runtime.warmUp();
    reading = await readText(picture, region, context);
    await context.store.write(name, gzipSync(JSON.stringify(reading), { level: 1 }));
  }
  return context.settings.showSecrets ? reading : maskReading(reading);
}

export function textResult(reading: Reading): z.output<typeof textOutput> {
  return {
    text: readingText(reading),
    lines: reading.flatMap(({ lines }, pane) =>
      lines.filter(({ text }) => text).map(({ uncertain: _, ...line }) => ({ ...line, pane })),
    ),
    panes: reading.map(({ box, monospace }) => ({ box, monospace })),
    uncertain: reading.flatMap(({ lines }) => lines.flatMap(({ uncertain }) => uncertain)),
  };
}
