import type { Hooks, PluginInput, ToolDefinition } from '@opencode-ai/plugin';
import * as z from 'zod/mini';
import {
  type Clue,
  COMMAND_DESCRIPTION,
  isCommandOutcome,
  type Turn,
  toolDefinitions,
} from '../../vision-runtime/src/conversation/protocol.js';
import { messageOf } from '../../vision-runtime/src/errors.js';
import { packagePath } from '../../vision-runtime/src/package.js';
import { Bridge, failOpen, type PluginOptions } from '../bridge.js';

type Message = Parameters<NonNullable<Hooks['experimental.chat.messages.transform']>>[1]['messages'][number];
type Part = Message['parts'][number];

const isImage = (part: Part): part is Extract<Part, { type: 'file' }> =>
  part.type === 'file' && part.mime.startsWith('image/');
const hasCommand = (parts: Part[]): boolean =>
  parts.some((part) => part.type === 'text' && isCommandOutcome(part.text));

function cluesIn(parts: Part[], fromUser: boolean): Clue[] {
  return parts.flatMap((part): Clue[] => {
    if (isImage(part)) return [{ url: part.url }];
    if (part.type === 'text') return fromUser && !part.synthetic ? [{ text: part.text }] : [];
    if (part.type !== 'tool' || part.state.status !== 'completed' || part.tool.startsWith('sk_vision_')) return [];
    return [{ text: part.state.output }, ...cluesIn(part.state.attachments ?? [], false)];
  });
}

/** OpenCode wants a zod schema for each argument. These only carry its JSON Schema; the tool table does the checking. */
function argumentOf(schema: object, required: boolean): z.ZodMiniType {
  const argument = z.any();
  argument._zod.toJSONSchema = () => ({ ...schema });
  return required ? z.nonoptional(argument) : z.optional(argument);
}

export async function server(
  { client, directory, worktree }: PluginInput,
  options: PluginOptions = {},
): Promise<Hooks> {
  if (options.enabled === false) return {};
  const bridge = new Bridge(options);
  const definitions = toolDefinitions();
  const log = (error: unknown): void =>
    void client.app.log({ body: { service: 'sk-vision', level: 'error', message: messageOf(error) } }).catch(() => {});
  const turn: Turn = {
    directory,
    notify: (message) => void client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => {}),
  };
  const history = async (id: string): Promise<Message[]> =>
    (await client.session.messages({ path: { id } })).data ?? [];
  const usesVision = new Map<string, boolean>();

  async function isTextOnly({ providerID, modelID }: { providerID: string; modelID: string }): Promise<boolean> {
    const model = (await client.config.providers()).data?.providers.find(({ id }) => id === providerID)?.models[
      modelID
    ];
    return bridge.isTextOnly([modelID, `${providerID}/${modelID}`], Boolean(model?.capabilities.input.image));
  }

  async function withoutImages(part: Part, inCommand: boolean): Promise<Part> {
    if (isImage(part)) {
      const text = await bridge.standIn(part.url, inCommand, turn);
      return text ? { id: part.id, sessionID: part.sessionID, messageID: part.messageID, type: 'text', text } : part;
    }
    if (part.type !== 'tool' || part.state.status !== 'completed' || !part.state.attachments?.length) return part;
    const replaced = await Promise.all(part.state.attachments.map((each) => withoutImages(each, false)));
    const output = [part.state.output, ...replaced.flatMap((each) => (each.type === 'text' ? each.text : []))].join(
      '\n',
    );
    return { ...part, state: { ...part.state, output, attachments: replaced.filter((each) => each.type === 'file') } };
  }

  const tools = definitions.map(({ name, description, inputSchema: { properties, required = [] } }) => {
    const execute: ToolDefinition['execute'] = async (args, context) => {
      const permit = async (folder: string): Promise<void> => {
        // Outside a repository the work tree is the root of the file system.
        if (worktree !== '/' && `${folder}/`.startsWith(`${worktree}/`)) return;
        await context.ask({
          permission: 'external_directory',
          patterns: [`${folder}/*`],
          always: [`${folder}/*`],
          metadata: { parentDir: folder },
        });
      };
      return (
        await (
          await bridge.conversation()
        ).callTool(name, args, { ...turn, directory: context.directory, signal: context.abort }, permit)
      ).text;
    };
    const args = Object.entries(properties).map(([key, schema]) => [key, argumentOf(schema, required.includes(key))]);
    return [name, { description, args: Object.fromEntries(args), execute }];
  });

  return {
    tool: Object.fromEntries(tools),
    async config(config: Parameters<NonNullable<Hooks['config']>>[0] & { skills?: { paths?: string[] } }) {
      config.command = {
        ...config.command,
        vision: { description: COMMAND_DESCRIPTION, template: '/vision $ARGUMENTS' },
      };
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), packagePath('dist', 'skills')] };
    },
    'command.execute.before': failOpen(async ({ command, sessionID, arguments: request }, { parts }) => {
      if (command !== 'vision') return;
      const earlier = (await history(sessionID)).flatMap(({ info, parts: own }) => cluesIn(own, info.role === 'user'));
      const text = await (await bridge.conversation()).command(request, [...earlier, ...cluesIn(parts, false)], turn);
      // OpenCode gives a new part its ids.
      parts.push({ type: 'text', text, synthetic: true } as Part);
    }, log),
    'chat.message': failOpen(async ({ sessionID }, { message, parts }) => {
      if (bridge.settings.autoInspect) {
        const urls = hasCommand(parts) ? [] : parts.filter(isImage).map(({ url }) => url);
        if (urls.length > 0 && (await isTextOnly(message.model))) bridge.prefetch(urls, turn);
        return;
      }
      const shown =
        hasCommand(parts) ||
        (usesVision.get(sessionID) ?? (await history(sessionID)).some((each) => hasCommand(each.parts)));
      usesVision.set(sessionID, shown);
      if (!shown)
        message.tools = { ...message.tools, ...Object.fromEntries(definitions.map(({ name }) => [name, false])) };
    }, log),
    'experimental.chat.messages.transform': failOpen(async (_, { messages }) => {
      const asker = messages.findLast(({ info }) => info.role === 'user')?.info;
      const concerned = messages.filter(
        ({ parts }) =>
          (bridge.settings.autoInspect || hasCommand(parts)) && cluesIn(parts, false).some((clue) => 'url' in clue),
      );
      if (asker?.role !== 'user' || concerned.length === 0 || !(await isTextOnly(asker.model))) return;
      await Promise.all(
        concerned.map(async (message) => {
          message.parts = await Promise.all(
            message.parts.map((part) => withoutImages(part, hasCommand(message.parts))),
          );
        }),
      );
    }, log),
    dispose: () => bridge.close(),
  };
}
