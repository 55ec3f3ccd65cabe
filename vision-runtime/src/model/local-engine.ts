import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CallOptions } from '../call.js';
import { VisionError } from '../errors.js';
import { opaqueWithin } from '../image/opaque.js';
import { contentHash, type Store } from '../image/store.js';
import type { Settings } from '../settings.js';
import type { Network, RawImage } from '../worker/protocol.js';
import type { Workers } from '../worker/workers.js';
import { MOONDREAM, MOONDREAM_TOKENIZER } from './catalogue.js';
import { CAPTION_PROMPT, type Engine, type Subject } from './engine.js';
import type { Installer, Kit } from './installer.js';
import { withRawImage } from './raw-image.js';

/** More than any of these models keeps. */
const MOST_PIXELS = 12e6;
const PHOTON_CAUTION =
  "Photon sends this machine's host name and usage counts to Moondream's vendor, and has its own licences.";

interface Choice {
  kit: Kit;
  network: Network['network'];
  source(folders: string[]): string;
}

function choose({ model, photon }: Settings, workers: Workers): Choice {
  const name = model.replace(/^(vikhyatk|moondream)\/(?=moondream\d)/, '');
  const isMoondream = /^moondream\d/.test(name);
  if (photon && isMoondream)
    return { kit: { repositories: [], worker: workers.photon }, network: 'photon', source: () => name };
  if (photon)
    throw new VisionError('INVALID_INPUT', `Photon runs only Moondream, not ${model}. Unset SK_VISION_ENGINE.`);
  // The vendor's own model code marks a folder as a copy of Moondream.
  const isCopy = existsSync(join(model, 'hf_moondream.py'));
  if (name === 'moondream2' || isCopy) {
    return {
      kit: { repositories: [isCopy ? { name: model } : MOONDREAM, MOONDREAM_TOKENIZER], worker: workers.heavy },
      network: 'moondream',
      source: ([weights, words]) => `${join(weights, 'model.safetensors')}\n${join(words, 'tokenizer.json')}`,
    };
  }
  if (isMoondream)
    throw new VisionError(
      'INVALID_INPUT',
      `${model} runs only on its vendor's engine. Set SK_VISION_ENGINE=photon. ${PHOTON_CAUTION}`,
    );
  return {
    kit: { repositories: [{ name: model }], worker: workers.heavy },
    network: 'transformers',
    source: ([folder]) => folder,
  };
}

export function localEngine(settings: Settings, workers: Workers, installer: Installer, store: Store): Engine {
  const { kit, network, source } = choose(settings, workers);

  async function run<T>(
    { picture, key }: Subject,
    options: CallOptions,
    ask: (params: Network & { image: RawImage; state: string }) => Promise<T>,
  ): Promise<T> {
    const where = { network, source: source(await installer.ensure(kit, options)) };
    const state = `${contentHash(key)}.state`;
    const isNew = !(await store.touch(state));
    const result = await withRawImage(opaqueWithin(picture, MOST_PIXELS), store, (image) =>
      ask({ ...where, image, state: join(store.folder, state) }),
    );
    if (isNew) await store.sweep();
    return result;
  }

  const locate: Engine['locate'] = (subject, task, target, options) =>
    run(subject, options, (params) => kit.worker.request('locate', { ...params, task, target }, options));
  return {
    name: settings.model,
    kit,
    caution: network === 'photon' ? PHOTON_CAUTION : undefined,
    answer(subject, prompt, options) {
      const question = prompt.question || (network === 'transformers' ? CAPTION_PROMPT : '');
      return run(subject, options, (params) =>
        kit.worker.request('answer', { ...params, ...prompt, question }, options),
      );
    },
    locate: network === 'transformers' ? undefined : locate,
  };
}
