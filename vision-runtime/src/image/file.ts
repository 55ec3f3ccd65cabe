import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf, VisionError } from '../errors.js';
import { expandHome } from '../settings.js';
import { checkBytes } from './limits.js';
import { checkPermitted, type Guard } from './permission.js';

/** The paths that a person or a terminal may have meant, the literal one first. */
function spellings(typed: string): string[] {
  const bare = typed
    .trim()
    .replace(/^@/, '')
    .replace(/^(['"`])(.*)\1$/s, '$2');
  if (/^file:/i.test(bare) && URL.canParse(bare)) {
    try {
      return [fileURLToPath(bare)];
    } catch (error) {
      throw new VisionError(
        'INVALID_INPUT',
        `${bare} is not a local file URL (${messageOf(error)}). Give the file's path.`,
      );
    }
  }
  // A terminal escapes a dragged name with backslashes, or quotes it and steps outside the quotes for an apostrophe.
  const unescaped = [bare, bare.replace(/\\(.)/gs, '$1'), bare.replaceAll("'\\''", "'")];
  const underWsl = bare.replace(
    /^([a-z]):[\\/](.*)/is,
    (_, drive, rest) => `/mnt/${drive.toLowerCase()}/${rest.replaceAll('\\', '/')}`,
  );
  return [...new Set([typed, ...unescaped.map(expandHome), underWsl])];
}

// macOS names screenshots with a narrow no-break space, and may store accents decomposed.
const asTyped = (name: string): string => name.normalize('NFC').replace(/[\u00a0\u202f]/g, ' ');

async function lookAlikes(path: string): Promise<string[]> {
  if (existsSync(path)) return [path];
  if (dirname(path) === path) return [];
  const matches: string[] = [];
  for (const folder of await lookAlikes(dirname(path))) {
    const names = await readdir(folder).catch(() => []);
    matches.push(
      ...names.filter((name) => asTyped(name) === asTyped(basename(path))).map((name) => join(folder, name)),
    );
  }
  return matches;
}

async function locate(typed: string, directory: string): Promise<string> {
  const candidates = spellings(typed).map((spelling) => resolve(directory, spelling));
  const exact = candidates.find((path) => existsSync(path));
  if (exact) return exact;
  const matches = [...new Set((await Promise.all(candidates.map(lookAlikes))).flat())];
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    throw new VisionError(
      'FILE_NOT_FOUND',
      `There is no file "${typed}". Check the name; a relative path starts from ${directory}.`,
    );
  }
  const spelled = matches.map((path) =>
    path.replace(/[^ -~]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`),
  );
  throw new VisionError(
    'INVALID_INPUT',
    `"${typed}" could be ${spelled.join(' or ')}. Give the exact name, or rename one.`,
  );
}

export async function readImageFile(
  typed: string,
  directory: string,
  guard?: Guard,
): Promise<{ name: string; bytes: Buffer }> {
  const name = await locate(typed, directory);
  const unreadable = (error: unknown): never => {
    throw new VisionError('INVALID_INPUT', `Cannot read ${name} (${messageOf(error)}). Check its permissions.`);
  };
  if (guard) await checkPermitted(dirname(await realpath(name).catch(unreadable)), guard);
  const stats = await stat(name).catch(unreadable);
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? 'a directory' : stats.isFIFO() ? 'a pipe' : 'a device or socket';
    throw new VisionError('INVALID_INPUT', `${name} is ${kind}. Give the path of an image file.`);
  }
  checkBytes(stats.size, name);
  return { name, bytes: await readFile(name).catch(unreadable) };
}
