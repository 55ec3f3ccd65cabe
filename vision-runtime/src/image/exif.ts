import type { Metadata } from 'sharp';

export type Tags = Record<string, string | number>;

const LONGEST_VALUE = 500;

/** The EXIF tags that have a plain value. A damaged block has none, and does not spoil the picture. */
export async function readExif(header: Metadata, bytes: Buffer): Promise<Tags> {
  const block =
    header.format === 'tiff' ? bytes : header.exif?.subarray(header.exif.toString('latin1', 0, 4) === 'Exif' ? 6 : 0);
  if (!block) return {};
  const { default: exifr } = await import('exifr');
  // Dates stay as written, since EXIF gives them no time zone.
  const parsed: object | undefined = await exifr.parse(block, { reviveValues: false }).catch(() => undefined);
  const plain = Object.entries(parsed ?? {}).flatMap(([name, value]): [string, string | number][] => {
    if (name === 'errors') return [];
    if (typeof value === 'string') return [[name, value.slice(0, LONGEST_VALUE)]];
    if (Array.isArray(value) && value.length <= 4) return [[name, value.join(', ')]];
    return Number.isFinite(value) ? [[name, value]] : [];
  });
  return Object.fromEntries(plain);
}
