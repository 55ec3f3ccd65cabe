import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Runs `work` while no other process holds the lock at `path`. A dead holder's lock expires in seconds. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const { default: lockfile } = await import('proper-lockfile');
  const release = await lockfile.lock(path, {
    realpath: false,
    retries: { retries: 14_400, factor: 1, minTimeout: 250 },
    // A laptop that slept through the lock's refresh must not crash its host.
    onCompromised: () => {},
  });
  return work().finally(() => release().catch(() => {}));
}
