import { COMMAND_TAG } from './protocol.js';

const EXTENSION = String.raw`\.(?:png|jpe?g|webp|gif|avif|tiff?|svg|bmp|ico|hei[cf])`;
const NAMED = new RegExp(
  [
    String.raw`(["'\x60])[^"'\x60\n]+${EXTENSION}\1`,
    String.raw`img:[0-9a-f]{16}\b`,
    String.raw`(?:\\ |[^\s"'\x60(<[]|[\u00a0\u202f])+${EXTENSION}(?:\?[^\s"')]+)?(?![\w/-])`,
  ].join('|'),
  'gi',
);
/** A dragged file's path arrives with its spaces as they are. */
const SPACED = new RegExp(String.raw`(?<=^|\s)(?:[~.]*/|[a-z]:\\)[^\n]{1,300}?${EXTENSION}(?![\w/-])`, 'gi');
const LONGEST_TEXT = 20_000;

export interface Mention {
  path: string;
  /** The text around it. */
  rest: string;
}

/** The ways in which `text` may name an image, the likeliest spelling of each first. */
export function mentionsIn(text: string): Mention[] {
  const own = text
    .split(`<${COMMAND_TAG}>`)[0]
    .slice(-LONGEST_TEXT)
    .replace(/\S{1000,}/g, ' ');
  const fromStart = new RegExp(`^[^\\n]{1,300}?${EXTENSION}(?![\\w/-])`, 'gi');
  return [SPACED, NAMED, fromStart]
    .flatMap((pattern) => [...own.matchAll(pattern)])
    .map(({ 0: path, index }) => ({
      path,
      end: index + path.length,
      rest: `${own.slice(0, index)} ${own.slice(index + path.length)}`.trim(),
    }))
    .sort((a, b) => a.end - b.end || b.path.length - a.path.length);
}
