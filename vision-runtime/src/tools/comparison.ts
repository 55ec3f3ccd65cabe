import * as z from 'zod';
import { maskSecrets } from '../evidence/secrets.js';
import { formatBox } from '../evidence/text.js';
import { checkPixels } from '../image/limits.js';
import { toBox } from '../image/rect.js';
import { parseRegion } from '../image/region.js';
import { attempt } from '../model/pending.js';
import { canvasOf } from '../pixels/colour.js';
import { CHANGE_KINDS } from '../screen/change.js';
import { drawChanges } from '../screen/change-picture.js';
import { findChanges } from '../screen/changes.js';
import { putIntoWords } from '../screen/wording.js';
import { READER } from '../text/reader.js';
import { boxOutput, type OpenImage } from './image-input.js';
import type { ToolContext } from './tool.js';

export const changeOutput = z.object({
  kind: z.enum(CHANGE_KINDS),
  box: boxOutput,
  label: z.string().optional(),
  dx: z.int().optional(),
  dy: z.int().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
});
const LOSSY = ['jpeg', 'avif', 'heic'];

export function changeSentence({ kind, box, label, dx = 0, dy = 0, from, to }: z.output<typeof changeOutput>): string {
  const steps = [
    dx && `${Math.abs(dx)} px ${dx > 0 ? 'right' : 'left'}`,
    dy && `${Math.abs(dy)} px ${dy > 0 ? 'down' : 'up'}`,
  ].filter(Boolean);
  const [was, is] = [from, to].map((value) => (kind === 'text' ? JSON.stringify(value) : value));
  const parts = [
    label && JSON.stringify(label),
    kind === 'text' ? 'text changed' : kind,
    steps.join(' and '),
    from && `from ${was} to ${is}`,
  ];
  return `${parts.filter(Boolean).join(' ')} at ${formatBox(box)}`;
}

interface Compared {
  changedShare: number;
  changes: z.output<typeof changeOutput>[];
  notes: string[];
  draw(): Promise<Buffer>;
}

export async function compareImages(images: OpenImage[], ignore: string[], context: ToolContext): Promise<Compared> {
  context.workers.light.warmUp(READER);
  const pictures = images.map(({ picture }) => picture);
  const size = {
    width: Math.max(...pictures.map(({ width }) => width)),
    height: Math.max(...pictures.map(({ height }) => height)),
  };
  checkPixels(size.width, size.height, 'The area that both images cover');
  const ignored = ignore.map((box) => parseRegion(box, size));
  const [before, after] = await Promise.all(pictures.map(async (picture) => canvasOf(await picture.pixels())));
  const measured = findChanges(
    before,
    after,
    ignored,
    pictures.some(({ format }) => LOSSY.includes(format)),
  );
  const mask = context.settings.showSecrets ? String : maskSecrets;
  const { value: changes = measured.changes, missing } = await attempt(
    (options) => putIntoWords(measured.changes, before, after, mask, { ...context, ...options }),
    context,
  );
  return {
    changedShare: Number(measured.changedShare.toPrecision(3)),
    changes: changes.map(({ kind, rect, label, dx, dy, from, to }) => ({
      kind,
      box: toBox(rect),
      label,
      dx,
      dy,
      from,
      to,
    })),
    notes: [...measured.notes, ...(missing ? [`The text at the changes was not read: ${missing.note}`] : [])],
    draw: () => drawChanges(after, changes),
  };
}
