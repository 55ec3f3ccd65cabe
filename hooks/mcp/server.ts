import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
  ToolSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { Conversation, MODEL_DEADLINE_MS } from '../../vision-runtime/src/conversation/conversation.js';
import { COMMAND_DESCRIPTION } from '../../vision-runtime/src/conversation/protocol.js';
import { asVisionError } from '../../vision-runtime/src/errors.js';
import { packageVersion } from '../../vision-runtime/src/package.js';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { definitionOf, toolEntries, toolNamed } from '../../vision-runtime/src/tools/table.js';
import { jsonSchemaOf } from '../../vision-runtime/src/tools/tool.js';

const ROOTS_TIMEOUT_MS = 3000;

/** The client's workspace, where relative paths start. */
async function firstRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
  return roots[0] && fileURLToPath(roots[0].uri);
}

/** Serves the tools on standard input and output, until the client goes. */
export async function serveMcp(session: Session): Promise<void> {
  const { structured } = session.settings;
  // The low-level server, since the tool table checks its own arguments and words its own errors.
  const server = new Server(
    { name: 'sk-vision', version: packageVersion() },
    { capabilities: { tools: {}, prompts: {} } },
  );
  let workspace: Promise<string | undefined> | undefined;

  const directory = async (): Promise<string> => {
    workspace ??= firstRoot(server).catch(() => undefined);
    return (await workspace) ?? process.cwd();
  };
  const conversation = new Conversation(session);

  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: [
      { name: 'vision', description: COMMAND_DESCRIPTION, arguments: [{ name: 'path' }, { name: 'question' }] },
    ],
  }));

  server.setRequestHandler(GetPromptRequestSchema, async ({ params }, { signal }) => {
    const { path = '', question = '' } = params.arguments ?? {};
    const block = await conversation.command(question, path ? [{ url: path }] : [], {
      directory: await directory(),
      signal,
    });
    return { messages: [{ role: 'user', content: { type: 'text', text: `${question}\n${block}`.trim() } }] };
  });

  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    workspace = undefined;
  });

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: toolEntries.map(([name, { output }]) =>
      ToolSchema.parse({
        ...definitionOf(name),
        outputSchema: structured ? jsonSchemaOf(output, 'output') : undefined,
      }),
    ),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const onProgress = (message: string): void => {
      if (progressToken === undefined) return;
      sendNotification({
        method: 'notifications/progress',
        params: { progressToken, progress: ++progress, message },
      }).catch(() => {});
    };
    try {
      const options = { signal, onProgress, directory: await directory(), deadlineMs: MODEL_DEADLINE_MS };
      const { result, evidence } = await session.call(toolNamed(params.name), params.arguments, options);
      return { content: [{ type: 'text', text: evidence }], structuredContent: structured ? result : undefined };
    } catch (error) {
      return { content: [{ type: 'text', text: asVisionError(error).message }], isError: true };
    }
  });

  const ended = new Promise((resolve) => process.stdin.once('end', resolve));
  await server.connect(new StdioServerTransport());
  await ended;
  await Promise.all([server.close(), session.close()]);
}
