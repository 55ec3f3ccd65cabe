import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { VisionError } from './errors.js';

export interface Settings {
  /** A Moondream name, a hub name, a folder, the name at `baseUrl`, or `none`. */
  model: string;
  photon: boolean;
  baseUrl?: string;
  apiKey?: string;
  modelsDir?: string;
  hubUrl: string;
  hubHome: string;
  hubCache: string;
  hubToken?: string;
  hubOffline: boolean;
  /** An interpreter that wins over the provisioned one. */
  python?: string;
  uv?: string;
  autoProvision: boolean;
  cacheDir: string;
  venvDir: string;
  autoInspect: boolean;
  teardown: 'close' | 'unload' | 'keep';
  /** Chat models to treat as text-only whatever their host says, in lower case; with `force`, all of them. */
  textOnlyModels: string[];
  force: boolean;
  showSecrets: boolean;
  allowUpload: boolean;
  yandexUrl: string;
  structured: boolean;
  debug: boolean;
  /** How long a worker or a server may stay silent. */
  timeoutMs: number;
  fetchTimeoutMs: number;
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());

const YES = /^(1|true|yes|on)$/i;

const invalid = (name: string, value: string, wanted: string): VisionError =>
  new VisionError('INVALID_INPUT', `SK_VISION_${name} is "${value}". Set it to ${wanted}, or unset it.`);

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const text = (name: string): string | undefined => expandHome(env[`SK_VISION_${name}`]?.trim() ?? '') || undefined;
  const flag = (name: string): boolean => {
    const value = text(name) ?? '0';
    if (YES.test(value)) return true;
    if (/^(0|false|no|off)$/i.test(value)) return false;
    throw invalid(name, value, '1 or 0');
  };
  const home = join(homedir(), '.cache', 'sk-vision');
  // Workers run in another folder, so a relative path would change its meaning. A bare name is left to PATH.
  const program = (name: string): string | undefined => text(name)?.replace(/.*[\\/].*/, (path) => resolve(path));
  const [baseUrl, engine, modelsDir] = [text('BASE_URL'), text('ENGINE'), text('MODELS_DIR')];
  if (baseUrl && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl)))
    throw invalid('BASE_URL', baseUrl, 'a URL such as http://localhost:8000/v1');
  if (engine && engine !== 'photon') throw invalid('ENGINE', engine, 'photon');
  const teardown = text('TEARDOWN') ?? 'close';
  if (teardown !== 'close' && teardown !== 'unload' && teardown !== 'keep')
    throw invalid('TEARDOWN', teardown, 'close, unload or keep');
  const hubHome = resolve(expandHome(env.HF_HOME || join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface')));
  return {
    model: text('MODEL')?.replace(/^\.\.?[\\/].*/, (path) => resolve(path)) ?? 'moondream2',
    photon: engine === 'photon',
    baseUrl,
    apiKey: text('API_KEY'),
    modelsDir: modelsDir && resolve(modelsDir),
    hubUrl: (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, ''),
    hubHome,
    hubCache: resolve(expandHome(env.HF_HUB_CACHE || join(hubHome, 'hub'))),
    hubToken: env.HF_TOKEN || undefined,
    hubOffline: YES.test(env.HF_HUB_OFFLINE ?? ''),
    python: program('PYTHON'),
    uv: program('UV'),
    autoProvision: !flag('DISABLE_AUTO_PROVISION'),
    cacheDir: resolve(text('CACHE_DIR') ?? home),
    venvDir: resolve(text('VENV_DIR') ?? join(home, 'venv')),
    autoInspect: flag('AUTOINSPECT'),
    teardown,
    textOnlyModels:
      text('TEXT_ONLY_MODELS')
        ?.toLowerCase()
        .split(/\s*,\s*/) ?? [],
    force: flag('FORCE'),
    allowUpload: flag('ALLOW_UPLOAD'),
    yandexUrl: 'https://yandex.com',
    showSecrets: flag('SHOW_SECRETS'),
    structured: flag('STRUCTURED'),
    debug: flag('DEBUG'),
    timeoutMs: 120_000,
    fetchTimeoutMs: 30_000,
  };
}
