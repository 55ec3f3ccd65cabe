// The parts of Pi's extension API that we use. The host tests hold these to the real one.

export type Content = { type: 'text'; text: string } | { type: 'image'; mimeType: string; data: string };

export interface Message {
  role: string;
  toolName?: string;
  content?: string | Content[];
}

export interface Context {
  cwd: string;
  model?: { id: string; provider: string; input: string[] };
  ui: { notify(message: string, type: 'info' | 'error'): void };
  sessionManager: { getBranch(): { message?: Message }[] };
}

interface Events {
  session_start: unknown;
  session_shutdown: unknown;
  input: { text: string; images?: Content[] };
  tool_result: { content: Content[] };
  context: { messages: Message[] };
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => Promise<unknown>): void;
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    defaultActive: boolean;
    execute(
      id: string,
      args: unknown,
      signal: AbortSignal | undefined,
      onUpdate: unknown,
      context: Context,
    ): Promise<{ content: Content[]; details: object }>;
  }): void;
}
