import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import { parse as parseToml, stringify } from 'smol-toml';
import { messageOf, VisionError } from '../../vision-runtime/src/errors.js';
import { parseJsonc, readText } from '../config-text.js';

/** What a file should hold afterwards; undefined removes it. Nothing is written until every edit is planned. */
export interface Edit {
  path: string;
  text: string | undefined;
}

export type Plan = (installing: boolean) => Edit[];

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const existing = (path: string): string => (existsSync(path) ? readText(path) : '');

const unexpected = (path: string, keys: string[], wanted: string): VisionError =>
  new VisionError(
    'INVALID_INPUT',
    `In ${path}, ${keys.length > 0 ? `"${keys.join('.')}"` : 'the top level'} is not ${wanted}. Correct it and run this again; it was not changed.`,
  );

/** A JSON config, changed in place so that its comments, order and other entries stay. */
class JsonFile {
  private readonly mark: string;
  private text: string;

  constructor(private readonly path: string) {
    const text = existing(path);
    this.mark = text.startsWith('\ufeff') ? '\ufeff' : '';
    this.text = text.slice(this.mark.length).trim() ? text.slice(this.mark.length) : '{}\n';
  }

  get(keys: string[]): unknown {
    return keys.reduce(
      (value, key, at) => {
        if (value !== undefined && !isTable(value)) throw unexpected(this.path, keys.slice(0, at), 'an object');
        return value?.[key];
      },
      parseJsonc(this.text, this.path),
    );
  }

  set(keys: (string | number)[], value: unknown): Edit[] {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
    const comments = (text: string): string[] => text.match(/(?<=^|\s)(\/\/.*|\/\*[\s\S]*?\*\/)/gm) ?? [];
    const before = comments(this.text);
    this.text = applyEdits(this.text, modify(this.text, keys, value, { formattingOptions }));
    // Removing an entry takes the comment on the line before it too.
    const lost = before.filter((comment) => !this.text.includes(comment.trim()));
    if (lost.length > 0) this.text = `${this.text.trimEnd()}\n${lost.join('\n')}\n`;
    parseJsonc(this.text, this.path);
    return [{ path: this.path, text: this.mark + this.text }];
  }
}

/** Whatever the user added to our entry, such as more variables, is kept. */
const merged = (theirs: unknown, ours: Record<string, unknown>): Record<string, unknown> =>
  isTable(theirs)
    ? { ...theirs, ...ours, ...(isTable(theirs.env) && isTable(ours.env) && { env: { ...ours.env, ...theirs.env } }) }
    : ours;

export const jsonEntry =
  (path: string, keys: string[], entry: Record<string, unknown>): Plan =>
  (installing) => {
    const file = new JsonFile(path);
    const now = file.get(keys);
    const wanted = installing ? merged(now, entry) : undefined;
    return isDeepStrictEqual(now, wanted) ? [] : file.set(keys, wanted);
  };

/** `isOurs` also knows an item from another install, or one that the user gave options. */
export const jsonItem =
  (path: string, keys: string[], item: string, isOurs = (other: string): boolean => other === item): Plan =>
  (installing) => {
    const file = new JsonFile(path);
    const list = file.get(keys) ?? [];
    if (!Array.isArray(list)) throw unexpected(path, keys, 'a list');
    const names = list.map((each): [string, (string | number)[]] => {
      const key = Array.isArray(each) ? 0 : ['package', 'source'].find((name) => isTable(each) && name in each);
      return key === undefined ? [String(each), []] : [String(each[key]), [key]];
    });
    const at = names.findIndex(([name]) => isOurs(name));
    if (at < 0) return installing ? file.set([...keys, list.length], item) : [];
    if (!installing) return file.set(list.length === 1 ? keys : [...keys, at], undefined);
    return names[at][0] === item ? [] : file.set([...keys, at, ...names[at][1]], item);
  };

/** A TOML table's comments, each on a line of its own. Strings are matched only to step over them. */
const commentsIn = (table: string): string =>
  (`${table}\n`.match(/"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*\r?\n/g) ?? []).filter((each) => each[0] === '#').join('');

export const tomlServer =
  (path: string, name: string, entry: Record<string, unknown>): Plan =>
  (installing) => {
    const read = (text: string): Record<string, unknown> => {
      try {
        return parseToml(text.replace(/^\ufeff/, ''));
      } catch (error) {
        throw new VisionError(
          'INVALID_INPUT',
          `${path} cannot be edited as TOML (${messageOf(error).split('\n')[0]}). Correct it and run this again; it was not changed.`,
        );
      }
    };
    const serverIn = (text: string): unknown => {
      const servers = read(text).mcp_servers;
      return structuredClone(isTable(servers) ? servers[name] : undefined);
    };
    const text = existing(path);
    const wanted = installing ? merged(serverIn(text), entry) : undefined;
    if (isDeepStrictEqual(serverIn(text), wanted)) return [];
    const ourHeader = new RegExp(String.raw`^\ufeff?\s*\[mcp_servers\.["']?${name}["']?[.\]]`);
    const kept = text
      .split(/^(?=[ \t]*\[[\w"'[].*\][ \t]*(?:#.*)?\r?$)/m)
      .map((table) => (ourHeader.test(table) ? commentsIn(table) : table));
    const table = wanted ? stringify({ mcp_servers: { [name]: wanted } }).trimEnd() : '';
    const ending = text.includes('\r\n') ? '\r\n' : '\n';
    const result = `${[kept.join('').trimEnd(), table.replaceAll('\n', ending)].filter(Boolean).join(ending + ending)}${ending}`;
    if (!isDeepStrictEqual(serverIn(result), wanted))
      throw unexpected(path, ['mcp_servers', name], 'a table of its own');
    return [{ path, text: result }];
  };

/** A file of ours. One of the same name that does not speak of sk-vision is the user's, and is left alone. */
export const copiedFile =
  (path: string, source: string): Plan =>
  (installing) => {
    const now = existing(path);
    const wanted = installing ? readText(source) : undefined;
    return (now && !/sk[-_]vision/.test(now)) || now === (wanted ?? '') ? [] : [{ path, text: wanted }];
  };
