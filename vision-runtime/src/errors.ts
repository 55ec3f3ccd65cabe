export type ErrorCode =
  | 'INVALID_INPUT'
  | 'FILE_NOT_FOUND'
  | 'PERMISSION_DENIED'
  | 'NOT_AN_IMAGE'
  | 'IMAGE_TOO_LARGE'
  | 'FETCH_FAILED'
  | 'EMPTY_RESULT'
  | 'PROVISION_FAILED'
  | 'DEPENDENCY_MISSING'
  | 'RUNTIME_UNAVAILABLE'
  | 'PROVIDER_TIMEOUT'
  | 'STORAGE_FAILED'
  | 'CANCELLED'
  | 'INTERNAL';

/** Every failure that a user sees. `detail` names the cause and the remedy. */
export class VisionError extends Error {
  override readonly name = 'VisionError';

  constructor(
    readonly code: ErrorCode,
    readonly detail: string,
  ) {
    super(`SK_VISION_ERROR (${code}): ${detail}`);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export const causeOf = (error: unknown): string =>
  messageOf((error instanceof Error && error.cause) || error) || 'no connection';

export const cancelled = (): VisionError =>
  new VisionError('CANCELLED', 'The call was cancelled. Call again to retry.');

export function asVisionError(error: unknown): VisionError {
  if (error instanceof VisionError) return error;
  return new VisionError(
    'INTERNAL',
    `${messageOf(error)}. Run "sk-vision doctor"; if it finds nothing, report this as a bug.`,
  );
}
