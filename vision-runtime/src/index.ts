import type * as z from 'zod';
import { toolDefinitions } from './conversation/protocol.js';
import { readSettings, type Settings } from './settings.js';
import type { Session, ToolOptions } from './tools/session.js';
import type { ToolName, tools } from './tools/table.js';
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
  const settings = { ...readSettings(), ...Object.fromEntries(given) };
  // Loaded on first use, since hosts import this module for its plugin.
  let session: Promise<Session> | undefined;
  const calls = toolDefinitions().map(({ name }) => [
    name.replace('sk_vision_', ''),
    async (input: unknown, options?: ToolOptions) => {
      session ??= import('./tools/session.js').then((loaded) => new loaded.Session(settings));
      return (await session).call((await import('./tools/table.js')).toolNamed(name), input, options);
    },
  ]);
  return {
    ...Object.fromEntries(calls),
    close: async () => (await session)?.close(),
    unload: async () => (await session)?.workers.unload(),
  };
}
