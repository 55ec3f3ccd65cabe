import { readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { messageOf, VisionError } from '../vision-runtime/src/errors.js';

/** A UTF-8 file's text, with any byte-order mark kept, so that it can be written back as it was. */
export function readText(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new VisionError(
      'INVALID_INPUT',
      `Cannot read ${path} (${messageOf(error)}). It must be a file saved as UTF-8.`,
    );
  }
}

/** JSON as people write it: comments and trailing commas are allowed. */
export function parseJsonc(text: string, path: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new VisionError(
    'INVALID_INPUT',
    `${path} is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line}). Correct it and run this again; it was not changed.`,
  );
}
