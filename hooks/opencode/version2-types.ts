// The parts of OpenCode 2's plugin context that we use. The host tests hold these to the real one.
import type { PluginOptions } from '../bridge.js';

export interface File {
  uri?: string;
  mime?: string;
  /** Base64. */
  data?: string;
}

export interface Item extends File {
  type: string;
  text?: string;
}

/** A part of a message in a request. */
export interface Part {
  type: string;
  text?: string;
  media?: { mediaType: string; source: { data?: string | Uint8Array; url?: string } };
  result?: { type: string; value: Item[] };
}

export interface StoredMessage {
  type?: string;
  text?: string;
  files?: File[];
  content?: { name?: string; state?: { content?: Item[] } }[];
}

interface Prompt {
  text: string;
  files?: File[];
}

interface Domain<T> {
  transform(edit: (editor: { add(entry: T): void }) => void): Promise<unknown>;
}

interface ModelName {
  providerID: string;
  id: string;
}

interface ToolCall {
  sessionID: string;
  agent: string;
  signal: AbortSignal;
  progress(update: object): Promise<void>;
}

interface Request {
  sessionID: string;
  model: ModelName;
  tools: Record<string, unknown>;
  messages: { role: string; content: Part[] }[];
}

export interface Context {
  options?: PluginOptions;
  location: { directory: string };
  tool?: Domain<{
    name: string;
    description: string;
    input: object;
    options: object;
    execute(args: unknown, call: ToolCall): Promise<{ content: string }>;
  }>;
  command: Domain<{
    name: string;
    description: string;
    execute(call: { sessionID: string; prompt: Prompt; delivery: string }): Promise<void>;
  }>;
  skill: Domain<{ id: string; name: string; description: string; path: string; content: string }>;
  model: { list(): Promise<{ data: (ModelName & { capabilities: { input: string[] } })[] }> };
  permission: {
    assert(request: {
      sessionID: string;
      agent: string;
      action: string;
      resources: string[];
      save: string[];
    }): Promise<void>;
  };
  session?: {
    context(query: { sessionID: string }): Promise<StoredMessage[]>;
    prompt(input: Prompt & { sessionID: string; delivery: string }): Promise<unknown>;
    hook(name: 'context', hook: (request: Request) => Promise<void>): Promise<unknown>;
  };
}
