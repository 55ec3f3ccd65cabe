import type { Sharp } from 'sharp';

/** The fastest compression: these files are read once, on the same machine. */
export const toPng = (image: Sharp): Promise<Buffer> => image.png({ compressionLevel: 1 }).toBuffer();
