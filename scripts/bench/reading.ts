import { execa, execaNode } from 'execa';
import { distance } from 'fastest-levenshtein';
import type { Vision } from '../../vision-runtime/src/index.js';
import { shareOf, sum } from '../../vision-runtime/src/statistics.js';
import type { Bench } from './bench.js';
import { medianMs, race, ratio, type Timed, timed } from './measure.js';
import { drawSamples, type Sample } from './pictures.js';

const squeezed = (line: string): string => line.trim().replace(/\s+/g, ' ');
const percent = (share: number): number => Number((share * 100).toFixed(2));

/** Each true line is held against the nearest line that was read, so order and extra lines cost nothing. */
function accuracy(samples: Sample[], runs: Timed[], kind: Sample['kind']): string {
  const lines = samples.flatMap((sample, at) => {
    if (sample.kind !== kind) return [];
    // The peers leave an editor's line numbers in the text.
    const read = runs[at].text
      .split('\n')
      .map(squeezed)
      .flatMap((line) => [line, line.replace(/^\d+ ?/, '')]);
    const wanted = sample.blocks.flat().map(squeezed).filter(Boolean);
    return wanted.map((line) => ({ line, faults: Math.min(line.length, ...read.map((each) => distance(each, line))) }));
  });
  const exact = lines.filter(({ faults }) => faults === 0).length / lines.length;
  const wrong = sum(lines.map(({ faults }) => faults)) / sum(lines.map(({ line }) => line.length));
  return `${percent(exact)}% / ${percent(wrong)}%`;
}

/** Its fastest settings: its threads only get in each other's way, and one block needs no page layout. */
const tesseract = (path: string): Promise<{ stdout: string }> =>
  execa('tesseract', [path, '-', '--psm', '6'], { env: { OMP_THREAD_LIMIT: '1' } });

/** A word that was read is wrong when the picture has no such word. */
async function doubts(samples: Sample[], reader: Vision): Promise<Record<string, number>> {
  const words: { right: boolean; listed: boolean }[] = [];
  for (const { path, blocks, labels } of samples) {
    const drawn = new Set([...blocks.flat(), ...labels].flatMap((line) => line.split(/\s+/)));
    const { lines, uncertain } = (await reader.ocr({ path })).result;
    const listed = uncertain.map(({ text }) => text);
    for (const word of lines.flatMap(({ text }) => squeezed(text).split(' '))) {
      const at = listed.indexOf(word);
      words.push({ right: drawn.has(word), listed: at >= 0 && listed.splice(at, 1).length > 0 });
    }
  }
  const share = (right: boolean): number =>
    percent(
      shareOf(
        words.filter((word) => word.right === right),
        ({ listed }) => listed,
      ),
    );
  return { 'wrong words listed as uncertain, %': share(false), 'right words listed as uncertain, %': share(true) };
}

export async function reading({ folder, seed, vision, peers, newCache }: Bench): Promise<void> {
  const [first, ...samples] = await drawSamples(folder, 9, seed);
  const command = (path: string): Promise<{ stdout: string }> =>
    execaNode('dist/cli.js', ['ocr', path, '--json'], { env: { SK_VISION_CACHE_DIR: newCache() }, nodeOptions: [] });
  const inspector = vision();
  const reader = vision();
  const contenders = {
    ocr: ({ path }: Sample) => timed(async () => (await reader.ocr({ path })).result.text),
    inspect: ({ path }: Sample) => timed(async () => (await inspector.inspect({ path })).result.text),
    'faster-paddle tiny': ({ path }: Sample) => peers.run('read', path, 'tiny'),
    'faster-paddle small': ({ path }: Sample) => peers.run('read', path, 'small'),
    'cold command': ({ path }: Sample) => timed(async () => JSON.parse((await command(path)).stdout).text),
    Tesseract: ({ path }: Sample) => timed(async () => (await tesseract(path)).stdout),
  };
  await race([first], contenders);
  const runs = await race(samples, contenders);
  console.log('Exact lines / character error, and the median time');
  console.table(
    Object.entries(runs).map(([name, own]) => ({
      name,
      code: accuracy(samples, own, 'code'),
      terminal: accuracy(samples, own, 'terminal'),
      ms: medianMs(own),
    })),
  );
  console.table({
    'ocr, times as fast as faster-paddle tiny': ratio(runs['faster-paddle tiny'], runs.ocr),
    'inspect, times as fast as faster-paddle tiny': ratio(runs['faster-paddle tiny'], runs.inspect),
    'cold command, times as fast as Tesseract': ratio(runs.Tesseract, runs['cold command']),
    'worker, MB': (await inspector.status()).result.memoryMb,
    ...(await doubts(samples, reader)),
  });
}
