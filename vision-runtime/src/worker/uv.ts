import { join } from 'node:path';
import { execa } from 'execa';
import { cancelled, VisionError } from '../errors.js';
import type { Settings } from '../settings.js';

const INSTALL_UV = 'Install uv (https://docs.astral.sh/uv/getting-started/installation/) or set SK_VISION_UV to it';
const STEP_TIMEOUT_MS = 120 * 60_000;

export const venvProgram = (venv: string, name: string): string =>
  process.platform === 'win32' ? join(venv, 'Scripts', `${name}.exe`) : join(venv, 'bin', name);

async function firstThatRuns(programs: string[]): Promise<string | undefined> {
  for (const program of programs) {
    if (!(await execa(program, ['--version'], { reject: false, stdin: 'ignore' })).failed) return program;
  }
}

/** Runs one set-up command. A failure quotes the command's last words. */
export async function runStep(
  program: string,
  args: string[],
  cwd: string,
  remedy: string,
  cancelSignal?: AbortSignal,
): Promise<void> {
  // The system's certificates let uv through a company proxy. Older uv knows only the second name.
  const env = { UV_SYSTEM_CERTS: '1', UV_NATIVE_TLS: '1', NO_COLOR: '1' };
  const result = await execa(program, args, {
    cwd,
    env,
    all: true,
    reject: false,
    stdin: 'ignore',
    timeout: STEP_TIMEOUT_MS,
    cancelSignal,
  });
  if (!result.failed) return;
  if (result.isCanceled) throw cancelled();
  const words = (result.all || result.shortMessage || '').split('\n').filter((line) => !/^(warning:|\s*$)/.test(line));
  throw new VisionError(
    'PROVISION_FAILED',
    `"${program} ${args.slice(0, 2).join(' ')}" failed:\n${words.slice(-8).join('\n')}\n${remedy}.`,
  );
}

const privateVenv = (settings: Settings): string => join(settings.venvDir, 'uv-bootstrap');

const findUv = (settings: Settings): Promise<string | undefined> =>
  firstThatRuns(settings.uv ? [settings.uv] : ['uv', venvProgram(privateVenv(settings), 'uv')]);

export async function ensureUv(settings: Settings, report: (message: string) => void): Promise<string> {
  const found = await findUv(settings);
  if (found) return found;
  if (settings.uv) {
    throw new VisionError(
      'PROVISION_FAILED',
      `SK_VISION_UV names ${settings.uv}, which does not run. Correct it or unset it.`,
    );
  }
  const python = await firstThatRuns(['python3', 'python', 'py']);
  if (!python) throw new VisionError('PROVISION_FAILED', `Neither uv nor Python is on PATH. ${INSTALL_UV}.`);
  report('Installing uv (about 25 MB)');
  const venv = privateVenv(settings);
  await runStep(python, ['-m', 'venv', '--clear', venv], settings.venvDir, INSTALL_UV);
  const install = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--only-binary', ':all:', 'uv'];
  await runStep(venvProgram(venv, 'python'), install, settings.venvDir, `Check the network. ${INSTALL_UV}`);
  return venvProgram(venv, 'uv');
}
