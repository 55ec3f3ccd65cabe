import type { CallOptions, ModelOptions } from '../call.js';
import { asVisionError, cancelled, type ErrorCode } from '../errors.js';

/** Why a model gave nothing. The measured facts go out with this in its place. */
export interface Missing {
  state: 'pending' | 'unavailable';
  code: ErrorCode;
  /** The cause and the remedy. */
  note: string;
}

export type Attempt<T> = { value: T; missing?: undefined } | { value?: undefined; missing: Missing };

export const unavailable = (note: string, code: ErrorCode = 'DEPENDENCY_MISSING'): Attempt<never> => ({
  missing: { state: 'unavailable', code, note },
});

/** Waits for a model until the deadline, and turns its failure into a note. Only cancellation is thrown. */
export async function attempt<T>(
  wait: (options: CallOptions) => Promise<T>,
  { signal, deadline, onProgress }: ModelOptions,
): Promise<Attempt<T>> {
  let progress = 'The model is starting';
  const report = (message: string): void => {
    progress = message;
    onProgress?.(message);
  };
  try {
    return {
      value: await wait({
        signal: AbortSignal.any([signal, deadline].filter((each) => each !== undefined)),
        onProgress: report,
      }),
    };
  } catch (thrown) {
    if (signal?.aborted) throw cancelled();
    const { code, detail } = asVisionError(thrown);
    if (code !== 'CANCELLED' || !deadline?.aborted) return unavailable(detail, code);
    return {
      missing: {
        state: 'pending',
        code: 'PROVIDER_TIMEOUT',
        note: `${progress}. The work goes on; repeat this call for its result.`,
      },
    };
  }
}
