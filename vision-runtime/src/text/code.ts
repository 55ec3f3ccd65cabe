import { type Block, blockText, type Reading } from './reading.js';

const PROMPT =
  /^(\S+@\S+[:\s].*?[$#%]|PS [A-Z]:\\.*>|[A-Z]:\\.*>|[$❯➜])( |$)|^Traceback \(most recent|^\w*Error\b.*Traceback/m;
const SYNTAX = /[{}()[\];=<>]|:$|^\s*(#|\/\/|- )|\w: \S/;

const hasGutter = ({ lines }: Block): boolean => lines.some(({ number }) => number !== undefined);

/** The blocks that hold code: editors if there are any, else other monospace text, a terminal last. */
export function codeBlocks(reading: Reading): Reading {
  const hasSyntax = ({ lines }: Block): boolean => lines.some(({ text }) => SYNTAX.test(text));
  const monospace = reading.filter((block) => block.monospace);
  const choices = [
    reading.filter(hasGutter),
    monospace.filter((block) => hasSyntax(block) && !PROMPT.test(blockText(block))),
    monospace,
    reading.filter(hasSyntax),
  ];
  return choices.find((blocks) => blocks.length > 0) ?? [];
}
