import * as z from 'zod';

export const reply = z.union([
  z.object({
    id: z.number(),
    error: z.object({ code: z.enum(['DEPENDENCY_MISSING', 'RUNTIME_UNAVAILABLE', 'CANCELLED']), message: z.string() }),
  }),
  z.object({ id: z.number(), result: z.unknown() }),
]);

const state = z.object({ loaded: z.array(z.string()), memoryBytes: z.number(), python: z.string() });

const readRow = z.object({
  /** The likeliest class at each step. */
  best: z.array(z.number()),
  /** For each step that was not certain: the step, then its likeliest classes and their probabilities. */
  doubts: z.array(z.tuple([z.number(), z.array(z.number()), z.array(z.number())])),
});
export type ReadRow = z.infer<typeof readRow>;

export const results = {
  ping: z.literal('pong'),
  status: state,
  load: z.null(),
  unload: z.null(),
  shutdown: z.null(),
  read: z.array(readRow),
};

export type Method = keyof typeof results;
export type Result<M extends Method> = z.infer<(typeof results)[M]>;

/** `file` holds one row of strips after another, each `height` by its width, a byte a pixel. */
export type Params<M extends Method> = M extends 'read'
  ? { file: string; height: number; widths: number[] }
  : Record<string, never>;
