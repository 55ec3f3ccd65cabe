import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallOptions } from '../call.js';
import { messageOf, VisionError } from '../errors.js';
import { Jobs } from '../job.js';
import { withLock } from '../lock.js';
import { packagePath } from '../package.js';
import type { Settings } from '../settings.js';
import { checkDisk } from './room.js';
import { ensureUv, runStep, venvProgram } from './uv.js';

// `pythons` are the versions for which the pinned requirements have wheels. Each attempt is a list of uv flags.
const KINDS = {
  light: {
    pythons: process.platform === 'darwin' ? '>=3.10,<3.14' : '>=3.10,<3.15',
    contents: 'onnxruntime and numpy (about 40 MB)',
    diskBytes: 2e8,
    attempts: [['--require-hashes', '--no-deps']],
  },
  heavy: {
    pythons: '>=3.11,<3.15',
    contents: 'torch and transformers (about 300 MB, or 3 GB with CUDA)',
    diskBytes: 2e9,
    // PyTorch's own index has a build for each kind of machine. Where it cannot be reached, the default build serves.
    attempts: [['--torch-backend', 'auto'], []],
  },
  photon: {
    pythons: '>=3.10,<3.15',
    contents: "Moondream's Photon engine (up to 4 GB)",
    diskBytes: 8e9,
    attempts: [[]],
  },
};

const WITHOUT_TORCH = ['darwin x64', 'win32 arm64'];

export type EnvironmentKind = keyof typeof KINDS;

const OURS = new RegExp(`^((${Object.keys(KINDS).join('|')})-[0-9a-f]{8}|uv-bootstrap)$`);

/** Removes the environments of every release, and nothing else in their folder. */
export async function removeEnvironments(venvDir: string): Promise<void> {
  const names = existsSync(venvDir) ? await readdir(venvDir) : [];
  for (const name of names.filter((each) => OURS.test(each))) await rm(join(venvDir, name), { recursive: true });
}

export const notAllowedToInstall = (what: string, command: string): VisionError =>
  new VisionError(
    'DEPENDENCY_MISSING',
    `${what} is not set up, and SK_VISION_DISABLE_AUTO_PROVISION is set. Run "${command}".`,
  );

/** A Python environment that a worker runs in. */
export class Environment {
  /** Named after the requirements, so that two releases never rebuild each other's environment. */
  private readonly folder: string;
  private readonly marker: string;
  readonly builds = new Jobs<void>();
  readonly requirements: string;
  readonly python: string;
  readonly setupCommand: string;

  constructor(
    private readonly settings: Settings,
    private readonly kind: EnvironmentKind = 'light',
  ) {
    this.requirements = packagePath('vision-runtime', 'python', `${kind}.txt`);
    const pins = createHash('sha256').update(readFileSync(this.requirements)).digest('hex').slice(0, 8);
    this.folder = join(settings.venvDir, `${kind}-${pins}`);
    this.marker = join(this.folder, 'complete');
    this.python = settings.python ?? venvProgram(this.folder, 'python');
    this.setupCommand = kind === 'light' ? 'sk-vision setup' : 'sk-vision setup --model';
  }

  get ready(): boolean {
    return Boolean(this.settings.python) || (existsSync(this.marker) && existsSync(this.python));
  }

  /** Refuses before gigabytes of weights are fetched for an environment that cannot be built. */
  checkPlatform(): void {
    const platform = `${process.platform} ${process.arch}`;
    if (this.ready || this.kind === 'light' || !WITHOUT_TORCH.includes(platform)) return;
    throw new VisionError(
      'DEPENDENCY_MISSING',
      `torch has no build for ${platform}. Use a server with SK_VISION_BASE_URL, or your own torch with SK_VISION_PYTHON.`,
    );
  }

  async ensure(options: CallOptions = {}): Promise<void> {
    if (this.ready) return;
    if (!this.settings.autoProvision) throw notAllowedToInstall('The Python environment', this.setupCommand);
    await this.provision(options);
  }

  /** Builds the environment if it is missing. Callers share one build, which outlives a cancelled call. */
  async provision(options: CallOptions = {}): Promise<void> {
    if (!this.ready) await this.builds.start(this.kind, (job) => this.buildUnderLock(job)).wait(options);
  }

  /** Marks a damaged environment, so that the next use rebuilds it. */
  async discard(): Promise<void> {
    await rm(this.marker, { force: true });
  }

  private async buildUnderLock(job: Required<CallOptions>): Promise<void> {
    job.onProgress(`Setting up Python in ${this.settings.venvDir} (first use only)`);
    try {
      await withLock(this.folder, async () => this.ready || this.build(job));
    } catch (error) {
      if (error instanceof VisionError) throw error;
      throw new VisionError(
        'PROVISION_FAILED',
        `${messageOf(error)}. Set SK_VISION_VENV_DIR to a folder that can be written.`,
      );
    }
  }

  private async build({ onProgress, signal }: Required<CallOptions>): Promise<void> {
    const { venvDir } = this.settings;
    const { pythons, contents, diskBytes, attempts } = KINDS[this.kind];
    await checkDisk(venvDir, diskBytes, 'The Python environment', 'SK_VISION_VENV_DIR');
    const uv = await withLock(join(venvDir, 'uv-bootstrap'), () => ensureUv(this.settings, onProgress));
    const step = (args: string[], remedy: string): Promise<void> =>
      runStep(uv, args, venvDir, `${remedy}, then run "${this.setupCommand}"`, signal);
    await rm(this.folder, { recursive: true, force: true });
    await step(['venv', '--no-project', '--python', pythons, this.folder], `Install Python ${pythons}`);
    onProgress(`Installing ${contents}`);
    const install = (flags: string[]): Promise<void> =>
      step(
        ['pip', 'install', '--python', this.python, '--only-binary', ':all:', ...flags, '-r', this.requirements],
        'Check the network and free disk space',
      );
    await install(attempts[0]).catch((error) => (attempts[1] ? install(attempts[1]) : Promise.reject(error)));
    await writeFile(this.marker, '');
  }
}
