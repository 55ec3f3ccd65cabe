import { readSettings } from '../../vision-runtime/src/settings.js';
import { Environment } from '../../vision-runtime/src/worker/environment.js';

export default () => new Environment(readSettings(), 'heavy').provision({ onProgress: console.error });
