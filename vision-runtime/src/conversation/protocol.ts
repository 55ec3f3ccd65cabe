// What adapters and the conversation share. A host loads this at its start, so it imports nothing heavy.
import { readFileSync } from 'node:fs';
import { packagePath } from '../package.js';

export const COMMAND_TAG = 'SK-VISION COMMAND';
export const COMMAND_DESCRIPTION = 'Read the named or most recent image: /vision [path] [question]';

/** Whether a message is the outcome of `/vision`. From such a message on, its chat has the tools. */
export const isCommandOutcome = (text: string): boolean => text.includes(`<${COMMAND_TAG}>`);

/** Something in a chat that is an image, as a data or file URL, or that may name one. */
export type Clue = { url: string } | { text: string };

export interface Turn {
  directory: string;
  signal?: AbortSignal;
  /** Shows the user a notice, in the host's own way. */
  notify?: (message: string) => void;
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
}

/** The tool table as the build wrote it out, so that listing the tools does not load them. */
export const toolDefinitions = (): ToolDefinition[] =>
  JSON.parse(readFileSync(packagePath('dist', 'tools.json'), 'utf8'));
