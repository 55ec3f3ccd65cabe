import * as z from 'zod';

const failure = z.object({
  code: z.enum(['DEPENDENCY_MISSING', 'RUNTIME_UNAVAILABLE', 'INVALID_INPUT', 'CANCELLED']),
  message: z.string(),
});

export const message = z.union([
  z.object({ method: z.literal('progress'), params: z.object({ request: z.number(), message: z.string() }) }),
  z.object({ id: z.number(), error: failure }),
  z.object({ id: z.number(), result: z.unknown() }),
]);

const readRow = z.object({
  /** The likeliest class at each step. */
  best: z.array(z.number()),
  /** For each step that was not certain: the step, then its likeliest classes and their probabilities. */
  doubts: z.array(z.tuple([z.number(), z.array(z.number()), z.array(z.number())])),
});
export type ReadRow = z.infer<typeof readRow>;

export const results = {
  ping: z.literal('pong'),
  status: z.object({ loaded: z.array(z.string()), device: z.string(), memoryBytes: z.number(), python: z.string() }),
  load: z.null(),
  unload: z.null(),
  read: z.array(readRow),
  /** For each icon, its likeliest classes and their probabilities. */
  name_icons: z.array(z.array(z.tuple([z.number(), z.number()]))),
  find_text: z.null(),
  /** For each line, each character's place from 0 to 1 and its likeliest readings. */
  recognise: z.array(z.array(z.tuple([z.number(), z.array(z.tuple([z.string(), z.number()]))]))),
  answer: z.object({ text: z.string(), ending: z.enum(['complete', 'length', 'loop']) }),
  /** Boxes from 0 to 1; a point is a box without size. */
  locate: z.array(z.object({ box: z.array(z.number()).length(4), confidence: z.number().nullable() })),
  cut_out: z.number(),
};

export type Method = keyof typeof results;
export type Result<M extends Method> = z.infer<(typeof results)[M]>;

/** Which network answers, and where its files are. It is loaded on first use. */
export interface Network {
  network:
    | 'reader'
    | 'icon_namer'
    | 'text_detector'
    | 'text_recogniser'
    | 'moondream'
    | 'transformers'
    | 'photon'
    | 'sam';
  source: string;
}

/** RGB bytes in a private file. */
export interface RawImage {
  file: string;
  width: number;
  height: number;
}

/** Pictures of one height, one after another. */
interface Rows {
  file: string;
  height: number;
  widths: number[];
}

/** `state` is the file in which an engine may keep its view of the picture. */
interface Subject {
  image: RawImage;
  state: string;
}

interface NetworkParams {
  load: unknown;
  read: Rows;
  name_icons: { file: string; size: number };
  find_text: RawImage;
  recognise: Rows;
  answer: Subject & { question: string; temperature: number; most: number };
  locate: Subject & { task: 'detect' | 'point'; target: string };
  cut_out: { image: RawImage; box: number[] };
}

export type Params<M extends Method> = M extends keyof NetworkParams
  ? Network & NetworkParams[M]
  : Record<string, never>;
