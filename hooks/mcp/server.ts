import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
  ToolSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { asVisionError, VisionError } from '../../vision-runtime/src/errors.js';
import { packageVersion } from '../../vision-runtime/src/package.js';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { publicName, toolEntries } from '../../vision-runtime/src/tools/table.js';
import { jsonSchemaOf } from '../../vision-runtime/src/tools/tool.js';

const ROOTS_TIMEOUT_MS = 3000;
/** Cursor and Codex give a call about a minute. */
const MODEL_DEADLINE_MS = 40_000;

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
  const server = new Server({ name: 'sk-vision', version: packageVersion() }, { capabilities: { tools: {} } });
  let workspace: Promise<string | undefined> | undefined;

  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    workspace = undefined;
  });

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: toolEntries.map(([name, { description, input, output }]) =>
      ToolSchema.parse({
        name: publicName(name),
        description,
        inputSchema: jsonSchemaOf(input, 'input'),
        outputSchema: structured ? jsonSchemaOf(output, 'output') : undefined,
        annotations: { readOnlyHint: true },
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
      const tool = toolEntries.find(([name]) => publicName(name) === params.name)?.[1];
      if (!tool)
        throw new VisionError(
          'INVALID_INPUT',
          `There is no tool "${params.name}". Use one of ${toolEntries.map(([name]) => publicName(name)).join(', ')}.`,
        );
      workspace ??= firstRoot(server).catch(() => undefined);
      const { result, evidence } = await session.call(tool, params.arguments, {
        signal,
        onProgress,
        directory: await workspace,
        deadlineMs: MODEL_DEADLINE_MS,
      });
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
