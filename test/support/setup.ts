import { readSettings } from '../../vision-runtime/src/settings.js';
import { Environment } from '../../vision-runtime/src/worker/environment.js';

/** A first install may be slow, so it happens before any test's clock starts. */
export default () => new Environment(readSettings()).provision({ onProgress: console.error });
