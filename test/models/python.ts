import { resolve } from 'node:path';
import { execa } from 'execa';
import { readSettings } from '../../vision-runtime/src/settings.js';
import { Environment } from '../../vision-runtime/src/worker/environment.js';
import { ensureUv } from '../../vision-runtime/src/worker/uv.js';

const settings = readSettings();
const uv = await ensureUv(settings, console.error);
const run = execa({ env: { PYTHONPATH: resolve('vision-runtime/python'), UV_SYSTEM_CERTS: '1' } });

export const { python } = new Environment(settings, 'heavy');
export const runPython = (...args) => run(python, args);
export const runUv = (...args) => run(uv, args);
