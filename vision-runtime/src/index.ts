import type * as z from 'zod';
import { readSettings, type Settings } from './settings.js';
import { Session, type ToolOptions } from './tools/session.js';
import { type ToolName, toolEntries, type tools } from './tools/table.js';
import type { Outcome } from './tools/tool.js';

export { type ErrorCode, VisionError } from './errors.js';
export type { Outcome, Settings, ToolName, ToolOptions };

export type ToolInput<Name extends ToolName> = z.input<(typeof tools)[Name]['input']>;
export type ToolResult<Name extends ToolName> = z.output<(typeof tools)[Name]['output']>;

type Calls = {
  [Name in ToolName]: (input?: ToolInput<Name>, options?: ToolOptions) => Promise<Outcome<ToolResult<Name>>>;
};

export interface Vision extends Calls {
  /** Frees the networks, and keeps the workers running. */
  unload(): Promise<void>;
  /** Ends the workers. A later call starts what it needs. */
  close(): Promise<void>;
}

/** One method per tool. `overrides` win over the `SK_VISION_*` variables. Nothing starts until a call needs it. */
export function createVision(overrides: Partial<Settings> = {}): Vision {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const session = new Session({ ...readSettings(), ...Object.fromEntries(given) });
  const calls = toolEntries.map(([name, tool]) => [
    name,
    (input: unknown, options?: ToolOptions) => session.call(tool, input, options),
  ]);
  return { ...Object.fromEntries(calls), close: () => session.close(), unload: () => session.workers.unload() };
}
