import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type CallOptions, untilCancelled } from '../call.js';
import { messageOf, VisionError } from '../errors.js';
import { packagePath } from '../package.js';
import type { Settings } from '../settings.js';
import { ensureUv, runStep, venvProgram } from './uv.js';

// The pinned requirements have wheels for these.
const PYTHON_VERSIONS = '>=3.10,<3.15';
const REQUIREMENTS = packagePath('vision-runtime', 'python', 'requirements.txt');

/** The Python environment that the worker runs in. */
export class Environment {
  /** Named after the requirements, so that two releases never rebuild each other's environment. */
  private readonly folder: string;
  private readonly marker: string;
  private readonly listeners = new Set<(message: string) => void>();
  private building?: Promise<void>;
  readonly python: string;
  /** The step under way, while it is being set up. */
  step?: string;

  constructor(private readonly settings: Settings) {
    const pins = createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 8);
    this.folder = join(settings.venvDir, `light-${pins}`);
    this.marker = join(this.folder, 'complete');
    this.python = settings.python ?? venvProgram(this.folder, 'python');
  }

  get ready(): boolean {
    return Boolean(this.settings.python) || (existsSync(this.marker) && existsSync(this.python));
  }

  async ensure(options: CallOptions = {}): Promise<void> {
    if (this.ready) return;
    if (!this.settings.autoProvision) {
      const cause = 'The Python environment is not set up, and SK_VISION_DISABLE_AUTO_PROVISION is set.';
      throw new VisionError('DEPENDENCY_MISSING', `${cause} Run "sk-vision setup".`);
    }
    await this.provision(options);
  }

  /** Builds the environment if it is missing. Callers share one build, which outlives a cancelled call. */
  async provision({ signal, onProgress }: CallOptions = {}): Promise<void> {
    if (this.ready) return;
    const listener = (message: string): void => onProgress?.(message);
    this.listeners.add(listener);
    if (this.step) listener(this.step);
    this.building ??= this.buildUnderLock().finally(() => {
      this.building = this.step = undefined;
    });
    await untilCancelled(this.building, signal).finally(() => this.listeners.delete(listener));
  }

  /** Marks a damaged environment, so that the next use rebuilds it. */
  async discard(): Promise<void> {
    await rm(this.marker, { force: true });
  }

  /** Removes the environments of every release, and nothing else in their folder. */
  async removeAll(): Promise<void> {
    const { venvDir } = this.settings;
    const names = existsSync(venvDir) ? await readdir(venvDir) : [];
    for (const name of names.filter((each) => /^(light-[0-9a-f]{8}|uv-bootstrap)$/.test(each)))
      await rm(join(venvDir, name), { recursive: true });
  }

  private report(message: string): void {
    this.step = message;
    for (const listener of this.listeners) listener(message);
  }

  private async buildUnderLock(): Promise<void> {
    const { venvDir } = this.settings;
    this.report(`Setting up Python in ${venvDir} (first use only)`);
    try {
      await mkdir(venvDir, { recursive: true, mode: 0o700 });
      const { default: lockfile } = await import('proper-lockfile');
      const release = await lockfile.lock(venvDir, {
        lockfilePath: join(venvDir, 'setup.lock'),
        retries: { retries: 3600, factor: 1, minTimeout: 250 },
        // A laptop that slept through the lock's refresh must not crash its host.
        onCompromised: () => {},
      });
      try {
        if (!this.ready) await this.build();
      } finally {
        await release().catch(() => {});
      }
    } catch (error) {
      if (error instanceof VisionError) throw error;
      throw new VisionError(
        'PROVISION_FAILED',
        `${messageOf(error)}. Set SK_VISION_VENV_DIR to a folder that can be written.`,
      );
    }
  }

  private async build(): Promise<void> {
    const { venvDir } = this.settings;
    const uv = await ensureUv(this.settings, (message) => this.report(message));
    await rm(this.folder, { recursive: true, force: true });
    const create = ['venv', '--no-project', '--python', PYTHON_VERSIONS, this.folder];
    await runStep(uv, create, venvDir, `Install Python ${PYTHON_VERSIONS}, then run "sk-vision setup"`);
    this.report('Installing onnxruntime and numpy (about 40 MB)');
    const install = [
      'pip',
      'install',
      '--python',
      this.python,
      '--require-hashes',
      '--no-deps',
      '--only-binary',
      ':all:',
    ];
    await runStep(
      uv,
      [...install, '-r', REQUIREMENTS],
      venvDir,
      'Check the network and free disk space, then run "sk-vision setup"',
    );
    await writeFile(this.marker, '');
  }
}
