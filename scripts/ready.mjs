// Runs before `npm start` and `npm test`, on Node alone: installs and builds whatever is missing or stale.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { fingerprint } from './fingerprint.mjs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Standard output is kept for the evidence.
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('npm ci --include=dev --ignore-scripts');
}
if (!existsSync('dist/fingerprint') || readFileSync('dist/fingerprint', 'utf8') !== fingerprint()) {
  run('npm run --silent build');
}
