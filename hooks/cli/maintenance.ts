import { asVisionError, VisionError } from '../../vision-runtime/src/errors.js';
import { openPicture } from '../../vision-runtime/src/image/decode.js';
import { readSource } from '../../vision-runtime/src/image/source.js';
import { packagePath } from '../../vision-runtime/src/package.js';
import { readText } from '../../vision-runtime/src/text/read.js';
import { readingText } from '../../vision-runtime/src/text/reading.js';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { showProgress } from './tool-commands.js';

const SAMPLE_TEXT = 'sk-vision reads 0123456789';

async function readSample({ runtime, store }: Session): Promise<string> {
  const source = await readSource(
    { path: 'self-test.png' },
    { store, directory: packagePath('vision-runtime', 'models'), fetchTimeoutMs: 0 },
  );
  const text = readingText(await readText(await openPicture(source), undefined, { runtime, store }));
  if (text !== SAMPLE_TEXT)
    throw new VisionError('RUNTIME_UNAVAILABLE', `The test picture was read as "${text}". Reinstall sk-vision.`);
  return 'read the test picture';
}

export async function setup(session: Session): Promise<void> {
  const { environment } = session.runtime;
  const provision = (): Promise<void> => environment.provision({ onProgress: showProgress });
  await provision();
  await readSample(session).catch(async (error) => {
    // The check has discarded a damaged environment.
    if (environment.ready) throw error;
    await provision();
    await readSample(session);
  });
  console.log(`Ready. Python is ${environment.python}.`);
}

/** Installs nothing. Each check needs the ones before it, so the first fault ends the list. */
export async function doctor(session: Session): Promise<void> {
  const { runtime, store } = session;
  const checks: Record<string, () => Promise<string>> = {
    Images: async () => `libvips ${(await import('sharp')).default.versions.vips} on Node ${process.versions.node}`,
    Cache: () => store.withScratchFile('', async () => store.folder),
    Python: async () => {
      if (!runtime.environment.ready)
        throw new VisionError('DEPENDENCY_MISSING', 'The environment is not set up. Run "sk-vision setup".');
      return `${(await runtime.request('status', {})).python} at ${runtime.environment.python}`;
    },
    Reader: () => readSample(session),
  };
  for (const [name, check] of Object.entries(checks)) {
    try {
      console.log(`ok    ${name}: ${await check()}`);
    } catch (error) {
      console.log(`FAIL  ${name}: ${asVisionError(error).message}`);
      process.exitCode = 1;
      return;
    }
  }
}

export async function clean({ store, runtime }: Session, all = false): Promise<void> {
  await store.clear();
  if (all) await runtime.environment.removeAll();
  console.log(`Removed stored images and results${all ? ', and the Python environments' : ''}.`);
}
