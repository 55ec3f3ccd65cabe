import type { Conversation } from '../vision-runtime/src/conversation/conversation.js';
import type { Turn } from '../vision-runtime/src/conversation/protocol.js';
import { readSettings, type Settings } from '../vision-runtime/src/settings.js';

export interface PluginOptions
  extends Partial<Pick<Settings, 'autoInspect' | 'python' | 'timeoutMs' | 'fetchTimeoutMs'>> {
  enabled?: boolean;
}

const OPTION_TYPES = { autoInspect: 'boolean', python: 'string', timeoutMs: 'number', fetchTimeoutMs: 'number' };
const READ_BY_COMMAND = '[An image, which /vision has read.]';

/** A plugin's way in. Until a chat uses vision, nothing but the settings is loaded. */
export class Bridge {
  readonly settings: Settings;
  private loaded?: Promise<Conversation>;

  constructor(options: PluginOptions = {}) {
    const given = Object.entries(options).filter(([name, value]) =>
      Object.entries(OPTION_TYPES).some(([known, type]) => known === name && type === typeof value),
    );
    this.settings = { ...readSettings(), ...Object.fromEntries(given) };
  }

  conversation(): Promise<Conversation> {
    this.loaded ??= Promise.all([
      import('../vision-runtime/src/conversation/conversation.js'),
      import('../vision-runtime/src/tools/session.js'),
    ]).then(([{ Conversation }, { Session }]) => new Conversation(new Session(this.settings)));
    return this.loaded;
  }

  /** `names` are the chat model's id, alone and after its provider's. */
  isTextOnly(names: string[], hostSaysItSees: boolean): boolean {
    const { force, textOnlyModels } = this.settings;
    return force || !hostSaysItSees || names.some((name) => textOnlyModels.includes(name.toLowerCase()));
  }

  /** What a text-only model gets for an image; undefined leaves the image to the host. */
  async standIn(url: string, inCommand: boolean, turn: Turn): Promise<string | undefined> {
    if (inCommand) return READ_BY_COMMAND;
    return this.settings.autoInspect ? (await this.conversation()).evidenceFor(url, turn) : undefined;
  }

  /** Starts on images as they arrive, before the request that needs them. */
  prefetch(urls: string[], turn: Turn): void {
    for (const url of urls) this.standIn(url, false, turn).catch(() => {});
  }

  async close(): Promise<void> {
    await (await this.loaded)?.session.close();
  }
}

/** Wraps a hook so that a fault of ours never ends the host's turn. */
export function failOpen<Args extends unknown[], T>(
  hook: (...args: Args) => Promise<T>,
  log: (error: unknown) => void,
): (...args: Args) => Promise<T | undefined> {
  return (...args) => hook(...args).catch((error) => void log(error));
}
