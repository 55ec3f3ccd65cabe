import type { Box } from '../image/rect.js';

export interface Doubt {
  text: string;
  box: Box;
  alternatives: string[];
}

export interface Line {
  /** With its indentation. Empty for a blank line of monospace text. */
  text: string;
  box: Box;
  confidence: number;
  /** From an editor's gutter. */
  number?: number;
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
