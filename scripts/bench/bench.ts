import type { Vision } from '../../vision-runtime/src/index.js';
import type { PythonPeers } from './measure.js';

/** What each part of the benchmark is given. */
export interface Bench {
  folder: string;
  seed: number;
  peers: PythonPeers;
  newCache(): string;
  /** The built library, with an empty cache. */
  vision(): Vision;
}
