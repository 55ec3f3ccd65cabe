import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { messageOf, VisionError } from '../errors.js';
import type { Store } from './store.js';

export interface Guard {
  /** The workspace, where relative paths start. */
  directory: string;
  store: Store;
  /** A host's own rules for a folder outside the workspace. It rejects to refuse. */
  permit?: (folder: string) => Promise<void>;
}

function isInside(folder: string, parent: string): boolean {
  try {
    const steps = relative(realpathSync(parent), folder);
    return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
  } catch {
    return false;
  }
}

/** `folder` is a real path, so that a link cannot lead out unasked. What the tools made is always open to them. */
export async function checkPermitted(folder: string, { directory, store, permit }: Guard): Promise<void> {
  if (!permit || isInside(folder, directory) || isInside(folder, store.folder)) return;
  await permit(folder).catch((error) => {
    throw new VisionError(
      'PERMISSION_DENIED',
      `Reading ${folder} was not allowed (${messageOf(error).slice(0, 200)}). Ask the user to attach the image.`,
    );
  });
}
