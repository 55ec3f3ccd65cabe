import { asVisionError } from '../errors.js';
import { wrap } from '../evidence/wrap.js';
import type { Session } from '../tools/session.js';
import { toolNamed } from '../tools/table.js';
import type { ToolContext } from '../tools/tool.js';
import { AutoInspector, notice } from './auto-inspect.js';
import { runCommand } from './command.js';
import type { Clue, Turn } from './protocol.js';

/** Hosts give a tool call about a minute. */
export const MODEL_DEADLINE_MS = 40_000;
/** Past these, a turn goes on with a notice, and the work goes on behind it. */
const [COMMAND_DEADLINE_MS, IMAGE_DEADLINE_MS] = [50_000, 15_000];
const NOTICE_EVERY_MS = 10_000;

function within<T>(work: Promise<T>, milliseconds: number, late: () => T): Promise<T> {
  let timer: NodeJS.Timeout;
  const deadline = new Promise<T>((resolve) => {
    timer = setTimeout(() => resolve(late()), milliseconds);
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}

/** What sk-vision does inside a chat, for any host. Nothing here rejects, and nothing waits for long. */
export class Conversation {
  private readonly inspector = new AutoInspector();
  private busy = 0;
  private teardownDue = false;
  private progress = '';
  private notifiedAt = 0;

  constructor(readonly session: Session) {}

  command(request: string, clues: Clue[], turn: Turn): Promise<string> {
    this.teardownDue = true;
    const block = this.run(turn, (context) => runCommand(request, clues, context));
    return within(block, Math.min(COMMAND_DEADLINE_MS, this.session.settings.timeoutMs), () =>
      wrap('COMMAND', `${this.stillWorking()} Ask the user to run /vision again shortly.`),
    );
  }

  /** The text that stands in for an image in a text-only model's request. */
  evidenceFor(url: string, turn: Turn): Promise<string> {
    const evidence = this.inspector.read(url, (work) => this.run({ ...turn, signal: undefined }, work));
    return within(evidence, Math.min(IMAGE_DEADLINE_MS, this.session.settings.timeoutMs), () =>
      notice(this.stillWorking()),
    );
  }

  /** `permit` is asked before a path outside the workspace is read, and rejects to refuse. */
  async callTool(
    name: string,
    args: unknown,
    turn: Turn,
    permit?: ToolContext['permit'],
  ): Promise<{ text: string; isError: boolean }> {
    try {
      const { evidence } = await this.run(turn, ({ onProgress }) =>
        this.session.call(toolNamed(name), args, { ...turn, onProgress, permit, deadlineMs: MODEL_DEADLINE_MS }),
      );
      return { text: evidence, isError: false };
    } catch (error) {
      return { text: asVisionError(error).message, isError: true };
    }
  }

  private stillWorking(): string {
    return `sk-vision is still working${this.progress && ` (${this.progress})`}.`;
  }

  private async run<T>(turn: Turn, work: (context: ToolContext) => Promise<T>): Promise<T> {
    const onProgress = (message: string): void => {
      const isNewStep = message.replace(/\d+/g, '') !== this.progress.replace(/\d+/g, '');
      this.progress = message;
      if (!isNewStep && Date.now() - this.notifiedAt < NOTICE_EVERY_MS) return;
      this.notifiedAt = Date.now();
      turn.notify?.(`sk-vision: ${message}`);
    };
    this.busy++;
    try {
      return await work(this.session.context({ ...turn, onProgress, deadlineMs: MODEL_DEADLINE_MS }));
    } finally {
      this.busy--;
      this.tearDown().catch(() => {});
    }
  }

  /** Waits for other calls, downloads and pending answers. */
  private async tearDown(): Promise<void> {
    const { settings, models, workers } = this.session;
    const jobs = [...models.installer.jobs.running.values(), ...models.jobs.running.values()];
    if (jobs.length > 0) await Promise.allSettled(jobs.map(({ done }) => done));
    if (!this.teardownDue || this.busy > 0) return;
    this.teardownDue = false;
    if (settings.teardown === 'close') await workers.close();
    if (settings.teardown === 'unload') await workers.unload();
  }
}
