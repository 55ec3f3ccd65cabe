import type { CallOptions } from '../call.js';
import type { Picture } from '../image/decode.js';
import type { Result } from '../worker/protocol.js';
import type { Kit } from './installer.js';

/** A picture, and a name that changes with its content. */
export interface Subject {
  picture: Picture;
  key: string;
}

export interface Prompt {
  /** Empty for a caption. */
  question: string;
  temperature: number;
  most: number;
}

export type Answer = Result<'answer'>;
export type Places = Result<'locate'>;

/** A generative model, wherever it runs. */
export interface Engine {
  name: string;
  /** What must be installed for it. A server needs nothing. */
  kit?: Kit;
  /** Something that its user must know, told before each use. */
  caution?: string;
  answer(subject: Subject, prompt: Prompt, options: CallOptions): Promise<Answer>;
  /** Missing when the engine cannot give boxes. */
  locate?(subject: Subject, task: 'detect' | 'point', target: string, options: CallOptions): Promise<Places>;
}

export const CAPTION_PROMPT = 'Describe this image in two or three sentences.';
