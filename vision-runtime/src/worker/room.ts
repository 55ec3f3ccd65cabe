import { statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { VisionError } from '../errors.js';

export const formatBytes = (bytes: number): string =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;

export async function checkDisk(folder: string, bytes: number, what: string, setting: string): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  const cause = `${what} needs ${formatBytes(bytes)} of disk, and ${folder} has ${formatBytes(bavail * bsize)} free.`;
  throw new VisionError('PROVISION_FAILED', `${cause} Free some space, or point ${setting} at a larger disk.`);
}

export function checkMemory(bytes: number, what: string): void {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  if (memory >= bytes) return;
  const cause = `${what} needs ${formatBytes(bytes)} of memory, and this machine has ${formatBytes(memory)}.`;
  throw new VisionError(
    'RUNTIME_UNAVAILABLE',
    `${cause} Choose a smaller SK_VISION_MODEL, or a server with SK_VISION_BASE_URL.`,
  );
}
