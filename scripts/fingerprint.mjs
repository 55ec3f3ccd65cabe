import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const SHIPPED = ['hooks', 'skill', 'vision-runtime/src', 'vision-runtime/python', 'vision-runtime/models'];

/** A hash of everything that can change a result. It marks a build as stale, and keys the result cache. */
export function fingerprint() {
  const files = SHIPPED.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
  const hash = createHash('sha256');
  for (const file of [
    'package.json',
    'SKILL.md',
    ...files.filter((name) => /\.(ts|py|txt|json|md|onnx)$/.test(name)).sort(),
  ]) {
    hash.update(readFileSync(file));
  }
  return hash.digest('hex').slice(0, 16);
}
