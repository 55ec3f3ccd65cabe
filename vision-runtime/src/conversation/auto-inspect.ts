import { asVisionError } from '../errors.js';
import { wrap } from '../evidence/wrap.js';
import { openImage } from '../tools/image-input.js';
import { inspect } from '../tools/inspect.js';
import type { ToolContext } from '../tools/tool.js';

const REMEMBERED_IMAGES = 200;
/** A fault that may pass is not tried again on every step of a turn. */
const RETRY_AFTER_MS = 60_000;

export const notice = (why: string): string => wrap('Notice', `An image is here, but it has not been read: ${why}`);

/** Gives each image one text for good, so that a chat's earlier turns stay the same bytes and prompt caches hold. */
export class AutoInspector {
  private readonly known = new Map<string, Promise<string>>();

  /** Never rejects. `run` lends a context for as long as the work takes. */
  read(url: string, run: (work: (context: ToolContext) => Promise<string>) => Promise<string>): Promise<string> {
    let evidence = this.known.get(url);
    if (!evidence) {
      evidence = run((context) => this.stored(url, context)).catch((error) => {
        setTimeout(() => this.known.delete(url), RETRY_AFTER_MS).unref();
        return notice(asVisionError(error).message);
      });
      this.known.set(url, evidence);
    }
    if (this.known.size > REMEMBERED_IMAGES) this.known.delete(this.known.keys().next().value ?? '');
    return evidence;
  }

  private async stored(url: string, context: ToolContext): Promise<string> {
    const { source, summary } = await openImage({ path: url }, context);
    // No release or model is in the name: a better reading would still be different bytes.
    const name = `${source.hash}${context.settings.showSecrets ? '-unmasked' : ''}.evidence`;
    const earlier = await context.store.readJson<string>(name);
    if (earlier) return earlier;
    // With no deadline, the call ends only when nothing is pending.
    const { evidence } = await inspect.call({ path: summary.handle }, { ...context, deadline: undefined });
    await context.store.writeJson(name, evidence);
    return evidence;
  }
}
