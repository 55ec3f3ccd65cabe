import type { Metadata } from 'sharp';
import * as z from 'zod';
import { maskSecrets } from '../evidence/secrets.js';
import { readExif } from '../image/exif.js';
import { imageInput, imageLine, imageOutput, openImage } from './image-input.js';
import { defineTool } from './tool.js';

function modeOf({ space, hasAlpha, isPalette, depth }: Metadata): string {
  if (isPalette) return 'P';
  const colours = space === 'cmyk' ? 'CMYK' : space === 'b-w' || space === 'grey16' ? 'L' : 'RGB';
  return `${colours}${hasAlpha ? 'A' : ''}${depth === 'ushort' ? ';16' : ''}`;
}

export const metadata = defineTool({
  title: 'Metadata',
  description: 'Get the upright size, format, colour mode, file size, DPI and EXIF tags of an image.',
  input: z.strictObject(imageInput),
  output: z.object({
    ...imageOutput,
    format: z.string(),
    mode: z.string(),
    bytes: z.int(),
    dpi: z.number().optional(),
    exif: z.record(z.string(), z.union([z.string(), z.number()])),
  }),
  async run(input, context) {
    const { source, picture, summary } = await openImage(input, context);
    const { header, format } = picture;
    const tags = Object.entries(await readExif(header, source.bytes));
    const shown = tags.map(([name, value]) => [
      name,
      typeof value === 'string' && !context.settings.showSecrets ? maskSecrets(value) : value,
    ]);
    return {
      ...summary,
      format,
      mode: modeOf(header),
      bytes: source.bytes.length,
      dpi: header.density,
      exif: Object.fromEntries(shown),
    };
  },
  evidence: (result) =>
    [
      imageLine(result),
      `${result.format}, ${result.mode}, ${result.bytes} bytes${result.dpi ? `, ${result.dpi} dpi` : ''}`,
      ...Object.entries(result.exif).map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    ].join('\n'),
});
