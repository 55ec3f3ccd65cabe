import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// A package can resolve its own name, which finds the root from the sources and from the bundle alike.
const manifest = createRequire(import.meta.url).resolve('sk-vision/package.json');

export const packagePath = (...parts: string[]): string => join(dirname(manifest), ...parts);

export const packageVersion = (): string => JSON.parse(readFileSync(manifest, 'utf8')).version;

let fingerprint: string | undefined;

/** Changes with the code and the embedded networks. */
export function buildFingerprint(): string {
  fingerprint ??= readFileSync(packagePath('dist', 'fingerprint'), 'utf8');
  return fingerprint;
}
