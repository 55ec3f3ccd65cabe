import type { Box, Rect } from '../image/rect.js';

export interface Doubt {
  text: string;
  box: Box;
  alternatives: string[];
}

/** A line's box is this many times as high as its capitals. */
export const ASCENTS_PER_LINE = 1.38;

export interface Word extends Rect {
  text: string;
}

export interface Line {
  /** With its indentation. Empty for a blank line of monospace text. */
  text: string;
  box: Box;
  confidence: number;
  /** From an editor's gutter. */
  number?: number;
  words: Word[];
  uncertain: Doubt[];
  /** Set when part of the line is in a script that the reader lacks. */
  unread?: string;
}

export interface Block {
  box: Box;
  monospace: boolean;
  lines: Line[];
}

/** A picture's text, pane by pane, in reading order. */
export type Reading = Block[];

export const blockText = ({ lines }: Block): string => lines.map(({ text }) => text).join('\n');

export const readingText = (reading: Reading): string => reading.map(blockText).join('\n\n');
