import type { Settings } from '../settings.js';
import { RuntimeClient } from './client.js';

/** One worker for each environment, so that a slow model never holds up the reader. */
export class Workers {
  readonly light: RuntimeClient;
  readonly heavy: RuntimeClient;
  readonly photon: RuntimeClient;

  constructor(settings: Settings) {
    this.light = new RuntimeClient(settings, 'light');
    this.heavy = new RuntimeClient(settings, 'heavy');
    this.photon = new RuntimeClient(settings, 'photon');
  }

  get all(): RuntimeClient[] {
    return [this.light, this.heavy, this.photon];
  }

  get running(): RuntimeClient[] {
    return this.all.filter(({ pid }) => pid);
  }

  /** Frees the networks and keeps the processes. */
  async unload(): Promise<void> {
    await Promise.all(this.running.map((worker) => worker.request('unload', {})));
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((worker) => worker.close()));
  }
}
