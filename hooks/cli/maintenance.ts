import { asVisionError, VisionError } from '../../vision-runtime/src/errors.js';
import { samKit } from '../../vision-runtime/src/model/cut-out.js';
import { removeWeights } from '../../vision-runtime/src/model/weights.js';
import { paddleKit } from '../../vision-runtime/src/text/paddle.js';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { removeEnvironments } from '../../vision-runtime/src/worker/environment.js';
import { showProgress } from './progress.js';
import { testModel, testReader } from './self-tests.js';

/** Prints one line of a checklist. False, with exit status 1, on a fault. */
async function check(name: string, run: () => Promise<string>): Promise<boolean> {
  try {
    console.log(`ok    ${name}: ${await run()}`);
    return true;
  } catch (error) {
    console.log(`FAIL  ${name}: ${asVisionError(error).message}`);
    process.exitCode = 1;
    return false;
  }
}

export async function setup(session: Session, withModels = false): Promise<void> {
  const { workers, models, settings } = session;
  const context = session.context({ onProgress: showProgress });
  const { environment } = workers.light;
  await environment.provision(context);
  await testReader(context).catch(async (error) => {
    // The test has discarded a damaged environment.
    if (environment.ready) throw error;
    await environment.provision(context);
    await testReader(context);
  });
  console.log(`Ready. Python is ${environment.python}.`);
  if (!withModels) return;
  const engine = models.engine();
  if (engine?.caution) showProgress(engine.caution);
  const kits = {
    'PP-OCR': paddleKit(workers),
    [settings.model]: engine?.kit,
    SAM: settings.baseUrl ? undefined : samKit(workers),
  };
  for (const [name, kit] of Object.entries(kits)) {
    if (kit) await check(name, () => models.installer.install(kit, context).then(() => 'installed'));
  }
}

/** Installs nothing. Each check needs the ones before it, so the first fault ends the list. */
export async function doctor(session: Session): Promise<void> {
  const { workers, store, models, settings } = session;
  const { environment } = workers.light;
  const context = session.context({ onProgress: showProgress });
  const checks: Record<string, () => Promise<string>> = {
    Images: async () => `libvips ${(await import('sharp')).default.versions.vips} on Node ${process.versions.node}`,
    Cache: () => store.withScratchFile('', async () => store.folder),
    Python: async () => {
      if (!environment.ready)
        throw new VisionError('DEPENDENCY_MISSING', 'The environment is not set up. Run "sk-vision setup".');
      return `${(await workers.light.request('status', {})).python} at ${environment.python}`;
    },
    Reader: () => testReader(context),
    Model: async () => {
      const engine = models.engine();
      if (engine?.caution && models.installed) showProgress(engine.caution);
      if (engine && models.installed) return testModel(engine, context);
      return engine ? `${settings.model} is not installed; "sk-vision setup --model" adds it` : 'none, as set';
    },
  };
  for (const [name, run] of Object.entries(checks)) if (!(await check(name, run))) return;
}

export async function clean({ store, settings }: Session, all = false): Promise<void> {
  await store.clear();
  if (all) await Promise.all([removeEnvironments(settings.venvDir), removeWeights(settings)]);
  console.log(
    `Removed stored images and results${all ? ', the Python environments, and the models that sk-vision downloaded' : ''}.`,
  );
}
