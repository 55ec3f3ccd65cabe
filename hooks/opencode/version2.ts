import { readFileSync } from 'node:fs';
import {
  type Clue,
  COMMAND_DESCRIPTION,
  isCommandOutcome,
  type Turn,
  toolDefinitions,
} from '../../vision-runtime/src/conversation/protocol.js';
import { messageOf } from '../../vision-runtime/src/errors.js';
import { packagePath } from '../../vision-runtime/src/package.js';
import { Bridge, failOpen } from '../bridge.js';
import type { Context, File, Item, Part, StoredMessage } from './version2-types.js';

const isImage = ({ uri, mime = '' }: File): boolean =>
  mime.startsWith('image/') || /^data:image\/|^file:.*\.(png|jpe?g|webp|gif)$/i.test(uri ?? '');
const urlOf = ({ uri, data, mime }: File): string => (data ? `data:${mime};base64,${data}` : (uri ?? ''));
const hasCommand = (parts: Part[]): boolean => parts.some(({ text }) => isCommandOutcome(text ?? ''));

function cluesIn({ type, text = '', files = [], content = [] }: StoredMessage): Clue[] {
  const outputs = content.flatMap(({ name, state }) => (name?.startsWith('sk_vision_') ? [] : (state?.content ?? [])));
  const texts = type === 'user' ? [text] : outputs.map((item) => item.text ?? '');
  return [
    ...texts.map((each) => ({ text: each })),
    ...[...files, ...outputs].filter(isImage).map((file) => ({ url: urlOf(file) })),
  ];
}

function mediaUrl({ type, media }: Part): string | undefined {
  if (type !== 'media' || !media?.mediaType.startsWith('image/')) return undefined;
  const { data, url } = media.source;
  return (
    url ??
    urlOf({ mime: media.mediaType, data: typeof data === 'string' ? data : Buffer.from(data ?? []).toString('base64') })
  );
}

export async function setup(context: Context): Promise<(() => Promise<void>) | undefined> {
  const { tool, session, options = {} } = context;
  // OpenCode 1 calls this too, with neither.
  if (!tool || !session || options.enabled === false) return undefined;
  const bridge = new Bridge(options);
  const definitions = toolDefinitions();
  const log = (error: unknown): void => console.error(`sk-vision: ${messageOf(error)}`);
  const turn: Turn = { directory: context.location.directory };
  const usesVision = new Set<string>();

  async function withoutImages(part: Part, inCommand: boolean): Promise<Part> {
    const replace = async <T>(original: T, url: string | undefined): Promise<T | Item> => {
      const text = url && (await bridge.standIn(url, inCommand, turn));
      return text ? { type: 'text', text } : original;
    };
    if (part.result?.type !== 'content') return replace(part, mediaUrl(part));
    const value = await Promise.all(
      part.result.value.map((item) => replace(item, isImage(item) ? urlOf(item) : undefined)),
    );
    return { ...part, result: { ...part.result, value } };
  }

  await tool.transform((editor) => {
    for (const { name, description, inputSchema } of definitions) {
      editor.add({
        name,
        description,
        input: inputSchema,
        options: { codemode: false },
        async execute(args, { sessionID, agent, signal, progress }) {
          const permit = (folder: string): Promise<void> =>
            context.permission.assert({
              sessionID,
              agent,
              action: 'external_directory',
              resources: [`${folder}/*`],
              save: [`${folder}/*`],
            });
          const notify = (title: string): void => void progress({ title }).catch(() => {});
          return {
            content: (await (await bridge.conversation()).callTool(name, args, { ...turn, signal, notify }, permit))
              .text,
          };
        },
      });
    }
  });

  await context.command.transform((editor) =>
    editor.add({
      name: 'vision',
      description: COMMAND_DESCRIPTION,
      async execute({ sessionID, prompt, delivery }) {
        const clues = [...(await session.context({ sessionID })), { files: prompt.files }].flatMap(cluesIn);
        const block = await (await bridge.conversation()).command(prompt.text, clues, turn);
        await session.prompt({ sessionID, ...prompt, text: `/vision ${prompt.text}\n${block}`, delivery });
      },
    }),
  );

  await context.skill.transform((editor) => {
    const path = packagePath('dist', 'skills', 'sk-vision', 'SKILL.md');
    const [, description, content] = /description: (.*)\n---\n+([\s\S]*)/.exec(readFileSync(path, 'utf8')) ?? [];
    editor.add({ id: 'sk-vision', name: 'sk-vision', description, path, content });
  });

  await session.hook(
    'context',
    failOpen(async (event) => {
      const { autoInspect } = bridge.settings;
      if (event.messages.some(({ role, content }) => role === 'user' && hasCommand(content)))
        usesVision.add(event.sessionID);
      if (!autoInspect && !usesVision.has(event.sessionID)) {
        for (const { name } of definitions) delete event.tools[name];
        return;
      }
      const { id, providerID } = event.model;
      const model = (await context.model.list()).data.find((each) => each.providerID === providerID && each.id === id);
      if (!bridge.isTextOnly([id, `${providerID}/${id}`], model?.capabilities.input.includes('image') ?? true)) return;
      event.messages = await Promise.all(
        event.messages.map(async (message) => ({
          ...message,
          content: await Promise.all(message.content.map((part) => withoutImages(part, hasCommand(message.content)))),
        })),
      );
    }, log),
  );
  return () => bridge.close();
}
