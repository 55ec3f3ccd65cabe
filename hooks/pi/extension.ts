import {
  type Clue,
  isCommandOutcome,
  type Turn,
  toolDefinitions,
} from '../../vision-runtime/src/conversation/protocol.js';
import { messageOf } from '../../vision-runtime/src/errors.js';
import { Bridge, failOpen } from '../bridge.js';
import type { Content, Context, Message, Pi } from './types.js';

const urlsOf = (parts: Content[]): string[] =>
  parts.flatMap((part) => (part.type === 'image' ? `data:${part.mimeType};base64,${part.data}` : []));
const partsOf = ({ content = [] }: Message): Content[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const isCommand = (message: Message): boolean =>
  message.role === 'user' && partsOf(message).some((part) => part.type === 'text' && isCommandOutcome(part.text));
const historyOf = ({ sessionManager }: Context): Message[] =>
  sessionManager.getBranch().flatMap(({ message }) => message ?? []);
const turnOf = ({ cwd, ui }: Context): Turn => ({ directory: cwd, notify: (message) => ui.notify(message, 'info') });

function cluesIn(message: Message): Clue[] {
  if (message.role === 'assistant' || message.toolName?.startsWith('sk_vision_')) return [];
  const parts = partsOf(message);
  return [...parts.filter((part) => part.type === 'text'), ...urlsOf(parts).map((url) => ({ url }))];
}

export default function extension(pi: Pi): void {
  const bridge = new Bridge();
  const definitions = toolDefinitions();
  const log = (error: unknown): void => console.error(`sk-vision: ${messageOf(error)}`);
  const showTools = (): void =>
    pi.setActiveTools([...new Set([...pi.getActiveTools(), ...definitions.map(({ name }) => name)])]);
  const isTextOnly = ({ model }: Context): boolean =>
    model !== undefined &&
    bridge.isTextOnly([model.id, `${model.provider}/${model.id}`], model.input.includes('image'));

  for (const { name, description, inputSchema } of definitions) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: inputSchema,
      defaultActive: bridge.settings.autoInspect,
      async execute(_id, args, signal, _onUpdate, context) {
        const { text, isError } = await (await bridge.conversation()).callTool(name, args, {
          ...turnOf(context),
          signal,
        });
        if (isError) throw new Error(text);
        return { content: [{ type: 'text', text }], details: {} };
      },
    });
  }

  pi.on(
    'session_start',
    failOpen(async (_, context) => historyOf(context).some(isCommand) && showTools(), log),
  );

  // A registered command would not get the images attached to it. The prompt of the same name lists it for the user.
  pi.on(
    'input',
    failOpen(async ({ text, images = [] }, context) => {
      const request = /^(?:<file [^>]*>[^<]*<\/file>\s*)*\/vision(?:\s+|$)(.*)/s.exec(text)?.[1];
      if (request === undefined) {
        if (isTextOnly(context)) bridge.prefetch(urlsOf(images), turnOf(context));
        return { action: 'continue' };
      }
      const clues = [...historyOf(context), { role: 'user', content: images }].flatMap(cluesIn);
      const block = await (await bridge.conversation()).command(request, clues, turnOf(context));
      showTools();
      return { action: 'transform', text: `${request}\n${block}`.trim(), images };
    }, log),
  );

  pi.on(
    'tool_result',
    failOpen(
      async ({ content }, context) => void (isTextOnly(context) && bridge.prefetch(urlsOf(content), turnOf(context))),
      log,
    ),
  );

  pi.on(
    'context',
    failOpen(async ({ messages }, context) => {
      if (!isTextOnly(context)) return undefined;
      async function withoutImages(message: Message): Promise<Message> {
        if (urlsOf(partsOf(message)).length === 0) return message;
        const content = partsOf(message).map(async (part): Promise<Content> => {
          const text =
            part.type === 'image' && (await bridge.standIn(urlsOf([part])[0], isCommand(message), turnOf(context)));
          return text ? { type: 'text', text } : part;
        });
        return { ...message, content: await Promise.all(content) };
      }
      return { messages: await Promise.all(messages.map(withoutImages)) };
    }, log),
  );

  pi.on('session_shutdown', () => bridge.close());
}
