import spec from '../../models/reader.json' with { type: 'json' };
import type { CallOptions } from '../call.js';
import type { Picture } from '../image/decode.js';
import { clipped, type Rect, shifted, toBox } from '../image/rect.js';
import type { Store } from '../image/store.js';
import type { RuntimeClient } from '../worker/client.js';
import { findBlobs } from './blobs.js';
import { toCanvas } from './colour.js';
import { compose, type Placer } from './compose.js';
import { measureInk } from './ink.js';
import { findPanes } from './panes.js';
import { readPhrases } from './phrases.js';
import type { Reading } from './reading.js';
import { findSegments } from './segments.js';
import { joinStacks } from './stacks.js';
import { drawSheet } from './strips.js';

export interface ReadContext extends CallOptions {
  runtime: RuntimeClient;
  store: Store;
}

export async function readText(picture: Picture, region: Rect | undefined, context: ReadContext): Promise<Reading> {
  const canvas = toCanvas(await picture.pixels(region));
  const ink = measureInk(canvas);
  const { strips, widths, bytes } = drawSheet(joinStacks(findSegments(findBlobs(ink), ink)), ink);
  if (strips.length === 0) return [];
  const rows = await context.store.withScratchFile(bytes, (file) =>
    context.runtime.request('read', { file, height: spec.height, widths }, context),
  );
  const place: Placer = (rect) => toBox(shifted(clipped(rect, canvas), region?.x1 ?? 0, region?.y1 ?? 0));
  return findPanes(readPhrases(strips, rows), canvas).map((pane) => compose(pane, place));
}
