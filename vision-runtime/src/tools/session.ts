import { resolve } from 'node:path';
import { type CallOptions, untilCancelled } from '../call.js';
import { asVisionError } from '../errors.js';
import { Store } from '../image/store.js';
import type { Settings } from '../settings.js';
import { RuntimeClient } from '../worker/client.js';
import type { Outcome, Tool } from './tool.js';

export interface ToolOptions extends CallOptions {
  /** Where relative paths start; the working directory by default. */
  directory?: string;
}

/** The worker and the cache that one host's calls share. */
export class Session {
  readonly runtime: RuntimeClient;
  readonly store: Store;
  private requests = 0;

  constructor(readonly settings: Settings) {
    this.runtime = new RuntimeClient(settings);
    this.store = new Store(settings.cacheDir);
  }

  /** Rejects with a `VisionError`, and nothing else. */
  async call(tool: Tool, args: unknown, options: ToolOptions = {}): Promise<Outcome<Record<string, unknown>>> {
    const { settings, runtime, store } = this;
    const context = {
      ...options,
      settings,
      runtime,
      store,
      directory: resolve(options.directory ?? '.'),
      requests: ++this.requests,
    };
    try {
      return await untilCancelled(tool.call(args, context), options.signal);
    } catch (error) {
      throw asVisionError(error);
    }
  }
}
