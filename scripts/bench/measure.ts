import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { median } from '../../vision-runtime/src/statistics.js';

export interface Timed {
  ms: number;
  text: string;
}

export async function timed(work: () => Promise<unknown>): Promise<Timed> {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, text: typeof result === 'string' ? result : '' };
}

export const medianMs = (runs: Timed[]): number => Math.round(median(runs.map(({ ms }) => ms)) * 10) / 10;

export const ratio = (peer: Timed[], ours: Timed[]): number => Number((medianMs(peer) / medianMs(ours)).toFixed(2));

/** Gives each input to each contender in turn, so that a slow moment of the machine costs all of them alike. */
export async function race<Input, Name extends string>(
  inputs: Input[],
  contenders: Record<Name, (input: Input) => Promise<Timed>>,
): Promise<Record<Name, Timed[]>> {
  const names = Object.keys(contenders) as Name[];
  const runs = Object.fromEntries(names.map((name) => [name, [] as Timed[]])) as Record<Name, Timed[]>;
  for (const input of inputs) for (const name of names) runs[name].push(await contenders[name](input));
  return runs;
}

/** faster-paddle and Pillow, which uv installs, in one warm process. */
export class PythonPeers {
  private readonly child = execa(
    'uv',
    ['run', '--quiet', '--no-project', '--with', 'faster-paddle==1.0.4', '--with', 'pillow', 'scripts/bench/peers.py'],
    { stderr: 'inherit' },
  );
  private readonly replies = createInterface(this.child.stdout)[Symbol.asyncIterator]();

  async run(...request: unknown[]): Promise<Timed> {
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await this.replies.next()).value);
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await this.child;
  }
}
