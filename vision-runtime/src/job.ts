import { type CallOptions, untilCancelled } from './call.js';

/** Slow work that several calls may wait on, and that goes on when they stop waiting. */
export class Job<T> {
  private readonly listeners = new Set<(message: string) => void>();
  private readonly controller = new AbortController();
  readonly done: Promise<T>;
  /** The step under way. */
  progress = '';

  constructor(work: (options: Required<CallOptions>) => Promise<T>) {
    const onProgress = (message: string): void => {
      if (message === this.progress) return;
      this.progress = message;
      for (const listener of this.listeners) listener(message);
    };
    this.done = work({ signal: this.controller.signal, onProgress });
    this.done.catch(() => {});
  }

  get waiters(): number {
    return this.listeners.size;
  }

  wait({ signal, onProgress }: CallOptions): Promise<T> {
    const listener = (message: string): void => onProgress?.(message);
    this.listeners.add(listener);
    if (this.progress) listener(this.progress);
    return untilCancelled(this.done, signal).finally(() => this.listeners.delete(listener));
  }

  abort(): void {
    this.controller.abort();
  }
}

/** The jobs under way, so that the same work is never started twice. */
export class Jobs<T> {
  readonly running = new Map<string, Job<T>>();

  start(key: string, work: (options: Required<CallOptions>) => Promise<T>): Job<T> {
    const job = this.running.get(key) ?? new Job((options) => work(options).finally(() => this.running.delete(key)));
    this.running.set(key, job);
    return job;
  }

  get progress(): string[] {
    return [...this.running.values()].map((job) => job.progress).filter(Boolean);
  }

  abort(): void {
    for (const job of this.running.values()) job.abort();
  }
}
