import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { check } from '../../vision-runtime/src/tools/check.js';
import type { Session } from '../../vision-runtime/src/tools/session.js';
import { parseJsonc, readText } from '../config-text.js';
import { showProgress } from './progress.js';

/** A relative image path starts from the working directory if the image is there, and else from the request's folder. */
function located(request: unknown, folder: string): unknown {
  const place = (key: string, value: unknown): unknown =>
    key === 'path' && typeof value === 'string' && !existsSync(value) && existsSync(resolve(folder, value))
      ? resolve(folder, value)
      : value;
  return JSON.parse(JSON.stringify(request), place);
}

export async function runCheck(session: Session, file: string): Promise<void> {
  const request = parseJsonc(readText(file), file);
  const { reports, exitCode } = await check(
    located(request, dirname(file)),
    session.context({ onProgress: showProgress }),
  );
  console.log(JSON.stringify(Array.isArray(request) ? reports : reports[0], null, 2));
  process.exitCode = exitCode;
}
