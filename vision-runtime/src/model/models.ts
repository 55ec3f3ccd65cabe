import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { CallOptions, ModelOptions } from '../call.js';
import { VisionError } from '../errors.js';
import { contentHash, type Store } from '../image/store.js';
import { Jobs } from '../job.js';
import { buildFingerprint } from '../package.js';
import type { Settings } from '../settings.js';
import { results } from '../worker/protocol.js';
import type { Workers } from '../worker/workers.js';
import type { Answer, Engine, Places, Prompt, Subject } from './engine.js';
import { Installer } from './installer.js';
import { localEngine } from './local-engine.js';
import { type Attempt, attempt } from './pending.js';
import { serverEngine } from './server-engine.js';
import { findWeights } from './weights.js';

const NO_MODEL = 'SK_VISION_MODEL is "none", so no generative model was asked. Unset it to use Moondream.';
const GPU_NOTE = 'model-runs-on-gpu';

interface Request<T> {
  subject: Subject;
  /** Everything besides the picture that the result depends on. */
  asked: unknown;
  repeatable: boolean;
  /** Throws, before anything is installed, if the engine cannot do this. */
  prepare(engine: Engine): (subject: Subject, options: CallOptions) => Promise<T>;
  parse(value: unknown): T;
}

/** The generative model: chosen by the settings, installed when asked for, and never asked the same thing twice. */
export class Models {
  readonly installer: Installer;
  readonly jobs = new Jobs<unknown>();
  /** Answers that are not cached, kept for the call that was told to come back for them. */
  private readonly awaited = new Map<string, Promise<unknown>>();

  constructor(
    private readonly settings: Settings,
    private readonly workers: Workers,
    private readonly store: Store,
  ) {
    this.installer = new Installer(settings);
  }

  /** Throws if the settings name no engine that could run. */
  engine(): Engine | undefined {
    const { settings, workers, installer, store } = this;
    if (settings.model === 'none') return undefined;
    return settings.baseUrl ? serverEngine(settings) : localEngine(settings, workers, installer, store);
  }

  /** True when asking the model would download nothing. */
  get installed(): boolean {
    try {
      const engine = this.engine();
      return engine !== undefined && (!engine.kit || this.installer.has(engine.kit));
    } catch {
      return false;
    }
  }

  /** Known from an earlier run, since finding out takes a start of torch. */
  runsOnGpu(): Promise<boolean> {
    return this.store.touch(GPU_NOTE);
  }

  answer(subject: Subject, prompt: Prompt, options: ModelOptions): Promise<Attempt<Answer>> {
    // A server's model can change under the same name.
    const repeatable = prompt.temperature === 0 && !this.settings.baseUrl;
    const prepare: Request<Answer>['prepare'] = (engine) => (own, job) => engine.answer(own, prompt, job);
    return this.run({ subject, asked: prompt, repeatable, prepare, parse: results.answer.parse }, options);
  }

  locate(subject: Subject, task: 'detect' | 'point', target: string, options: ModelOptions): Promise<Attempt<Places>> {
    const prepare: Request<Places>['prepare'] = ({ name, locate }) => {
      if (!locate)
        throw new VisionError(
          'DEPENDENCY_MISSING',
          `${name} cannot give boxes or points. The default local Moondream can.`,
        );
      return (own, job) => locate(own, task, target, job);
    };
    return this.run(
      { subject, asked: [task, target], repeatable: true, prepare, parse: results.locate.parse },
      options,
    );
  }

  abort(): void {
    this.jobs.abort();
    this.installer.jobs.abort();
  }

  /** Changes when the weights do, even in a folder that the user manages. */
  private identity(engine: Engine): unknown {
    const folders =
      engine.kit?.repositories.flatMap((repository) => findWeights(this.settings, repository) ?? []) ?? [];
    const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
    return [buildFingerprint(), engine.name, engine.caution, files.map((path) => [path, statSync(path).mtimeMs])];
  }

  private async run<T>(request: Request<T>, options: ModelOptions): Promise<Attempt<T>> {
    const key = JSON.stringify([request.subject.key, request.asked]);
    const earlier = this.awaited.get(key);
    const job = this.jobs.start(key, (own) => earlier ?? this.work(request, own));
    this.awaited.delete(key);
    try {
      const outcome = await attempt(async (waiting) => request.parse(await job.wait(waiting)), options);
      if (outcome.missing?.state === 'pending' && !request.repeatable) this.awaited.set(key, job.done);
      return outcome;
    } finally {
      if (options.signal?.aborted && job.waiters === 0) job.abort();
    }
  }

  private async work<T>(
    { subject, asked, repeatable, prepare }: Request<T>,
    options: Required<CallOptions>,
  ): Promise<unknown> {
    const engine = this.engine();
    if (!engine) throw new VisionError('DEPENDENCY_MISSING', NO_MODEL);
    const ask = prepare(engine);
    const { kit, caution } = engine;
    if (caution) options.onProgress(caution);
    if (kit) await this.installer.ensure(kit, options);
    const key = JSON.stringify([this.identity(engine), subject.key]);
    const name = `${contentHash(JSON.stringify([key, asked]))}.answer`;
    const stored = repeatable && (await this.store.readJson(name));
    if (stored) return stored;
    const value = await ask({ ...subject, key }, options);
    if (repeatable) await this.store.writeJson(name, value);
    if (kit?.worker.pid && (await kit.worker.request('status', {})).device !== 'cpu')
      await this.store.write(GPU_NOTE, '');
    return value;
  }
}
