import { mkdir, rm, rmdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import which from 'which';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, VisionError } from '../../vision-runtime/src/errors.js';
import { packagePath } from '../../vision-runtime/src/package.js';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { setup } from '../cli/maintenance.js';
import type { Edit } from './edits.js';
import { HOSTS } from './hosts.js';

/** The server needs the same folders and programs as the set-up that has just run, whatever its host's PATH. */
async function serverEntry({ settings }: Session): Promise<Record<string, unknown>> {
  const paths = {
    SK_VISION_UV: await which(settings.uv ?? 'uv', { nothrow: true }),
    SK_VISION_PYTHON: settings.python && (await which(settings.python, { nothrow: true })),
    SK_VISION_VENV_DIR: process.env.SK_VISION_VENV_DIR && settings.venvDir,
  };
  return {
    command: process.execPath,
    args: [packagePath('dist', 'cli.js'), 'mcp'],
    env: Object.fromEntries(Object.entries(paths).filter(([, path]) => path)),
  };
}

async function apply({ path, text }: Edit): Promise<void> {
  try {
    if (text === undefined) {
      await rm(path);
      // Fails, as it should, while the folder holds anything else.
      await rmdir(dirname(path)).catch(() => {});
    } else {
      await mkdir(dirname(path), { recursive: true });
      await writeFileAtomic(path, text);
    }
  } catch (error) {
    throw new VisionError(
      'STORAGE_FAILED',
      `Cannot change ${resolve(path)} (${messageOf(error)}). Check its permissions and run this again.`,
    );
  }
  console.log(`${text === undefined ? 'Removed' : 'Wrote'} ${resolve(path)}`);
}

export async function configureHost(
  session: Session,
  host: string,
  installing: boolean,
  forUser = false,
): Promise<void> {
  const plansFor = Object.entries(HOSTS).find(
    ([name]) => name === host.toLowerCase().replace('claude-code', 'claude'),
  )?.[1];
  if (!plansFor)
    throw new VisionError(
      'INVALID_INPUT',
      `"${host}" is not a known host. Use one of ${Object.keys(HOSTS).join(', ')}.`,
    );
  const plans = plansFor({ forUser, server: await serverEntry(session) });
  const plan = (): Edit[] => plans.flatMap((each) => each(installing));
  // Planned first to refuse a bad config at once, and again since it may change during the set-up.
  plan();
  if (installing) await setup(session);
  const edits = plan();
  for (const edit of installing ? edits : edits.toReversed()) await apply(edit);
  console.log(edits.length > 0 ? `Restart ${host} to see the change.` : 'Nothing needed changing.');
}
