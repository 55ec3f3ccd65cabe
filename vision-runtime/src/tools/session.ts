import { resolve } from 'node:path';
import { type CallOptions, untilCancelled } from '../call.js';
import { asVisionError } from '../errors.js';
import { Store } from '../image/store.js';
import { Models } from '../model/models.js';
import type { Settings } from '../settings.js';
import { Workers } from '../worker/workers.js';
import type { Outcome, Tool, ToolContext } from './tool.js';

export interface ToolOptions extends CallOptions, Pick<ToolContext, 'permit'> {
  /** Where relative paths start; the working directory by default. */
  directory?: string;
  /** After this long, the call returns what it measured and says that the model is pending. By default it waits. */
  deadlineMs?: number;
}

/** The workers, models and cache that one host's calls share. */
export class Session {
  readonly workers: Workers;
  readonly store: Store;
  readonly models: Models;
  private requests = 0;

  constructor(readonly settings: Settings) {
    this.workers = new Workers(settings);
    this.store = new Store(settings.cacheDir);
    this.models = new Models(settings, this.workers, this.store);
  }

  context({ directory = '.', deadlineMs, ...options }: ToolOptions = {}): ToolContext {
    const { settings, workers, store, models, requests } = this;
    const deadline = deadlineMs === undefined ? undefined : AbortSignal.timeout(deadlineMs);
    return {
      ...options,
      settings,
      workers,
      store,
      models,
      installer: models.installer,
      directory: resolve(directory),
      deadline,
      requests,
    };
  }

  /** Rejects with a `VisionError`, and nothing else. */
  async call(tool: Tool, args: unknown, options: ToolOptions = {}): Promise<Outcome<Record<string, unknown>>> {
    this.requests++;
    try {
      return await untilCancelled(tool.call(args, this.context(options)), options.signal);
    } catch (error) {
      throw asVisionError(error);
    }
  }

  /** Ends the workers, and any download, which resumes next time. A later call starts what it needs. */
  close(): Promise<void> {
    this.models.abort();
    return this.workers.close();
  }
}
