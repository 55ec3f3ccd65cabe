import { server } from './version1.js';
import { setup } from './version2.js';

/** OpenCode 1 calls `server`, and OpenCode 2 calls `setup`. */
export default { id: 'sk-vision', server, setup } as { id: string; server: unknown; setup: unknown };
