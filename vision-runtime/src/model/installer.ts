import { readFileSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallOptions } from '../call.js';
import { VisionError } from '../errors.js';
import { contentHash } from '../image/store.js';
import { Jobs } from '../job.js';
import type { Settings } from '../settings.js';
import type { RuntimeClient } from '../worker/client.js';
import { notAllowedToInstall } from '../worker/environment.js';
import type { Repository } from './catalogue.js';
import { checkFits, downloadWeights, findWeights, receiptsFolder } from './weights.js';

export const RETRY_AFTER_MINUTES = 60;

/** A downloaded network: its weights, and the worker whose environment runs it. */
export interface Kit {
  repositories: Repository[];
  worker: RuntimeClient;
}

export class Installer {
  readonly jobs = new Jobs<void>();

  constructor(private readonly settings: Settings) {}

  has({ repositories, worker }: Kit): boolean {
    return worker.environment.ready && repositories.every((repository) => findWeights(this.settings, repository));
  }

  /** Each repository's folder, after installing whatever is missing. */
  async ensure(kit: Kit, options: CallOptions): Promise<string[]> {
    if (!this.has(kit)) {
      if (!this.settings.autoProvision)
        throw notAllowedToInstall(kit.repositories[0]?.name ?? 'The model', 'sk-vision setup --model');
      const note = this.failureNote(kit);
      const failedAt = statSync(note, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - failedAt < RETRY_AFTER_MINUTES * 60_000)
        throw new VisionError('PROVISION_FAILED', readFileSync(note, 'utf8'));
      await this.install(kit, options);
    }
    return kit.repositories.map((repository) => {
      const folder = findWeights(this.settings, repository) ?? '';
      checkFits(repository.name, folder);
      return folder;
    });
  }

  /** Installs now, whatever failed before. The work goes on if the caller stops waiting. */
  install(kit: Kit, options: CallOptions): Promise<void> {
    const note = this.failureNote(kit);
    const job = this.jobs.start(note, async (own) => {
      kit.worker.environment.checkPlatform();
      try {
        // Weights first: if they cannot be had, gigabytes of torch would be wasted.
        for (const repository of kit.repositories) await downloadWeights(this.settings, repository, own);
        await kit.worker.environment.provision(own);
      } catch (error) {
        if (error instanceof VisionError && !own.signal.aborted) await this.remember(note, error).catch(() => {});
        throw error;
      }
    });
    return job.wait(options);
  }

  private async remember(note: string, { detail }: VisionError): Promise<void> {
    await mkdir(receiptsFolder(this.settings), { recursive: true, mode: 0o700 });
    await writeFile(note, detail);
  }

  /** Changing a setting that could mend the failure changes the name, and so allows a new try at once. */
  private failureNote({ repositories, worker }: Kit): string {
    const { hubUrl, hubToken, hubOffline, hubCache, modelsDir } = this.settings;
    const facts = [repositories, worker.environment.python, hubUrl, Boolean(hubToken), hubOffline, hubCache, modelsDir];
    return join(receiptsFolder(this.settings), `${contentHash(JSON.stringify(facts))}.failed`);
  }
}
