import { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { CallOptions } from '../call.js';
import { cancelled, VisionError } from '../errors.js';
import { packagePath } from '../package.js';
import { message } from './protocol.js';

const WORKER_ENV = {
  ORT_DISABLE_TELEMETRY: '1',
  HF_HUB_DISABLE_TELEMETRY: '1',
  PYTHONPATH: packagePath('vision-runtime', 'python'),
  PYTHONHOME: undefined,
  // Without bytecode, every start compiles numpy again.
  PYTHONDONTWRITEBYTECODE: undefined,
  PYTHONUTF8: '1',
};

interface Waiter {
  resolve: (result: unknown) => void;
  reject: (error: VisionError) => void;
  timer: NodeJS.Timeout;
  onProgress?: CallOptions['onProgress'];
}

function parseMessage(line: string): ReturnType<typeof message.safeParse>['data'] {
  try {
    return message.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

/** One running worker and the requests that wait on it. */
export class WorkerProcess {
  private readonly child;
  private readonly waiting = new Map<number, Waiter>();
  private lastId = 0;
  private lastWords = '';
  readonly exited: Promise<void>;
  alive = true;

  constructor(python: string, env: Record<string, string>, log: (line: string) => void) {
    this.child = execa(python, ['-m', 'sk_vision_worker'], {
      // `-m` imports from the working folder, which must not be the user's project.
      cwd: WORKER_ENV.PYTHONPATH,
      env: { ...WORKER_ENV, ...env },
      buffer: false,
      reject: false,
      // The worker ends when its input closes, so the host's signal handling is left alone.
      cleanup: false,
    });
    createInterface({ input: this.child.stdout }).on('line', (line) => {
      const said = parseMessage(line);
      if (!said) log(line);
      else if ('params' in said) this.progress(said.params.request, said.params.message);
      else if ('error' in said) this.waiting.get(said.id)?.reject(new VisionError(said.error.code, said.error.message));
      else this.waiting.get(said.id)?.resolve(said.result);
    });
    createInterface({ input: this.child.stderr }).on('line', (line) => {
      this.lastWords = line.trim().slice(0, 300) || this.lastWords;
      log(line);
    });
    this.child.once('exit', () => {
      this.alive = false;
    });
    this.exited = this.child.then(({ signal, exitCode, code }) => {
      const cause = code
        ? `Python at ${python} could not start (${code}). Check SK_VISION_PYTHON, or run "sk-vision doctor".`
        : `The worker stopped (${signal ?? `exit code ${exitCode}`}${this.lastWords && `: ${this.lastWords}`}). Call again to restart it; if this repeats, run "sk-vision doctor".`;
      this.fail(new VisionError('RUNTIME_UNAVAILABLE', cause));
    });
    // An idle worker must not keep a program alive. A waiting request does, through its timer.
    this.child.unref();
    for (const pipe of this.child.stdio) if (pipe instanceof Socket) pipe.unref();
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get busy(): boolean {
    return this.waiting.size > 0;
  }

  request(method: string, params: object, timeoutMs: number, { signal, onProgress }: CallOptions): Promise<unknown> {
    if (signal?.aborted) return Promise.reject(cancelled());
    const id = ++this.lastId;
    const abort = (): void => {
      this.send({ method: 'cancel', params: { id } });
      this.waiting.get(id)?.reject(cancelled());
    };
    const timer = setTimeout(() => {
      const cause = `The worker was silent for ${timeoutMs / 1000} s and was stopped.`;
      this.fail(
        new VisionError('PROVIDER_TIMEOUT', `${cause} Call again, with a smaller region if the picture is large.`),
      );
    }, timeoutMs);
    signal?.addEventListener('abort', abort);
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve, reject, timer, onProgress });
      this.send({ id, method, params });
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      this.waiting.delete(id);
    });
  }

  /** Ends the worker now, and every waiting request with `error`. */
  fail(error: VisionError): void {
    this.alive = false;
    for (const waiter of this.waiting.values()) waiter.reject(error);
    this.child.kill('SIGKILL');
  }

  async stop(): Promise<void> {
    this.alive = false;
    const timer = setTimeout(() => this.fail(cancelled()), 1000);
    this.send({ id: ++this.lastId, method: 'shutdown', params: {} });
    await this.exited;
    clearTimeout(timer);
  }

  /** A slow model is not a hung one: progress restarts the clock, for the requests queued behind it too. */
  private progress(request: number, step: string): void {
    for (const { timer } of this.waiting.values()) timer.refresh();
    this.waiting.get(request)?.onProgress?.(step);
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
