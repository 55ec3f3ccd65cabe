import type { CallOptions } from '../call.js';
import { cancelled, VisionError } from '../errors.js';
import type { Settings } from '../settings.js';
import { Environment, type EnvironmentKind } from './environment.js';
import { WorkerProcess } from './process.js';
import { type Method, type Network, type Params, type Result, results } from './protocol.js';

export const IDLE_MINUTES = 5;

const ENVIRONMENTS: Record<EnvironmentKind, Record<string, string>> = {
  // numpy only sorts here, and its thread pool is slow to start.
  light: { OPENBLAS_NUM_THREADS: '1' },
  heavy: { HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_PROGRESS_BARS: '1' },
  photon: {},
};

/** Runs networks in the Python worker, which starts on first need and again after any fault. */
export class RuntimeClient {
  readonly environment: Environment;
  private worker?: WorkerProcess;
  private idleTimer?: NodeJS.Timeout;
  /** Counts `close` calls, so that a request from before one does not start a worker after it. */
  private closings = 0;

  constructor(
    private readonly settings: Settings,
    private readonly kind: EnvironmentKind = 'light',
  ) {
    this.environment = new Environment(settings, kind);
  }

  /** The worker's process id, while it runs. */
  get pid(): number | undefined {
    return this.worker?.alive ? this.worker.pid : undefined;
  }

  /** Lets Python start while the caller prepares its request. A fault shows on that request. */
  warmUp(network: Network): void {
    if (this.environment.ready && !this.pid) this.request('load', network).catch(() => {});
  }

  async request<M extends Method>(method: M, params: Params<M>, options: CallOptions = {}): Promise<Result<M>> {
    const closings = this.closings;
    await this.environment.ensure(options);
    if (closings !== this.closings) throw cancelled();
    if (!this.worker?.alive)
      this.worker = new WorkerProcess(this.environment.python, ENVIRONMENTS[this.kind], (line) => this.log(line));
    const worker = this.worker;
    try {
      const result = await worker.request(method, params, this.settings.timeoutMs, options);
      return results[method].parse(result) as Result<M>;
    } catch (error) {
      throw error instanceof VisionError && error.code === 'DEPENDENCY_MISSING'
        ? await this.abandon(worker, error)
        : error;
    } finally {
      clearTimeout(this.idleTimer);
      this.idleTimer = setTimeout(() => worker.busy || worker.stop(), IDLE_MINUTES * 60_000).unref();
    }
  }

  /** Ends the worker. A later request starts another. */
  async close(): Promise<void> {
    this.closings++;
    this.environment.builds.abort();
    await this.worker?.stop();
  }

  private async abandon(worker: WorkerProcess, { detail }: VisionError): Promise<VisionError> {
    const { python } = this.settings;
    if (!python) await this.environment.discard();
    const remedy = python
      ? `Run "${python} -m pip install -r ${this.environment.requirements}", or unset SK_VISION_PYTHON.`
      : `If this repeats after "${this.environment.setupCommand}", the model needs a library that sk-vision lacks.`;
    worker.fail(new VisionError('DEPENDENCY_MISSING', detail));
    return new VisionError('DEPENDENCY_MISSING', `${detail}. ${remedy}`);
  }

  private log(line: string): void {
    if (this.settings.debug) console.error(`sk-vision worker: ${line}`);
  }
}
