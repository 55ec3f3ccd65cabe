import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { VisionError } from './errors.js';

export interface Settings {
  /** An interpreter that wins over the provisioned one. */
  python?: string;
  uv?: string;
  autoProvision: boolean;
  cacheDir: string;
  venvDir: string;
  showSecrets: boolean;
  structured: boolean;
  debug: boolean;
  /** How long the worker may take over one request. */
  timeoutMs: number;
  fetchTimeoutMs: number;
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const text = (name: string): string | undefined => expandHome(env[`SK_VISION_${name}`]?.trim() ?? '') || undefined;
  const flag = (name: string): boolean => {
    const value = text(name) ?? '0';
    if (/^(1|true|yes|on)$/i.test(value)) return true;
    if (/^(0|false|no|off)$/i.test(value)) return false;
    throw new VisionError('INVALID_INPUT', `SK_VISION_${name} is "${value}". Set it to 1 or 0, or unset it.`);
  };
  const home = join(homedir(), '.cache', 'sk-vision');
  return {
    python: text('PYTHON'),
    uv: text('UV'),
    autoProvision: !flag('DISABLE_AUTO_PROVISION'),
    cacheDir: resolve(text('CACHE_DIR') ?? home),
    venvDir: resolve(text('VENV_DIR') ?? join(home, 'venv')),
    showSecrets: flag('SHOW_SECRETS'),
    structured: flag('STRUCTURED'),
    debug: flag('DEBUG'),
    timeoutMs: 120_000,
    fetchTimeoutMs: 30_000,
  };
}
