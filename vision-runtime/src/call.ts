import { cancelled } from './errors.js';

export interface CallOptions {
  signal?: AbortSignal;
  /** Told about slow steps, such as the first set-up. */
  onProgress?: (message: string) => void;
}

export interface ModelOptions extends CallOptions {
  /** Fires when the call can wait no longer for a model or an index. */
  deadline?: AbortSignal;
}

/** Stops waiting when `signal` fires, and leaves `work` running for whoever else shares it. */
export function untilCancelled<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(cancelled());
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
