// What the benchmark's pictures say. None of it comes from the reader's training text.
import { readdirSync, readFileSync } from 'node:fs';
import type { Random } from './random.js';

const SOURCES = [
  'node_modules/commander/lib',
  'node_modules/execa/lib',
  'node_modules/sharp/src',
  'node_modules/proper-lockfile/lib',
]
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`))
  .filter((path) => /\.(js|cc|h|gyp)$/.test(path))
  .sort();
const PROSE = readFileSync('node_modules/commander/Readme.md', 'utf8');
const SENTENCES = PROSE.split('\n').filter((line) => /^[A-Z][\w ,.'()-]{40,110}$/.test(line));
const WORDS =
  'account invoice billing profile session widget filter upload metrics gallery library policy mailer pipeline ledger quota'.split(
    ' ',
  );
const LABELS =
  'Overview|Billing & plans|Sign in|Save changes|Cancel|Invite people|API keys|Last 30 days|Export CSV|Is it live?|Delete account|Notifications|Two-factor login|Import|Help Center|Add filter|Email address|Full name|Activity log|Q3 totals'.split(
    '|',
  );

export const label = (random: Random): string => random.pick(LABELS);
export const sentence = (random: Random): string => random.pick(SENTENCES);
export const fileName = (random: Random): string =>
  `${random.pick(WORDS)}${random.pick(['', '_test', 'List', '-v2'])}.${random.pick(['ts', 'py', 'go', 'json', 'md', 'yml'])}`;

export function codeLines(random: Random, count: number): string[] {
  const all = readFileSync(random.pick(SOURCES), 'utf8').replaceAll('\t', '    ').split('\n');
  const start = random.between(0, Math.max(0, all.length - count));
  const lines = all.slice(start, start + count).map((line) => line.slice(0, 100).trimEnd());
  return lines.length === count && lines.every((line) => /^[ -~]*$/.test(line)) ? lines : codeLines(random, count);
}

export function terminalLines(random: Random, count: number): string[] {
  const hex = (length: number): string => random.some(length, () => random.between(0, 15).toString(16)).join('');
  const number = (most: number): string => String(random.between(1, most));
  const word = (): string => random.pick(WORDS);
  const path = (): string => `${random.pick(['src', 'lib', 'app/core'])}/${fileName(random)}`;
  const statement = (): string =>
    codeLines(random, 12)
      .map((line) => line.trim().slice(0, 70).trim())
      .find((line) => /;$/.test(line)) ?? 'return total;';
  const outputs: (() => string[])[] = [
    () => ['git log --oneline', ...random.some(4, () => `${hex(7)} ${sentence(random).slice(0, 60).trim()}`)],
    () => [
      'ls -l',
      ...random.some(
        4,
        () =>
          `${random.pick(['-rw-r--r--', 'drwxr-xr-x'])} 1 sam staff ${number(99999).padStart(6)} Nov ${number(28).padStart(2)} 10:4${number(9)} ${fileName(random)}`,
      ),
    ],
    () => [
      'cargo build',
      `error[E0${number(699)}]: cannot find value \`${word()}_id\` in this scope`,
      `  --> ${path()}:42:${number(40)}`,
      '   |',
      `42 |     ${statement()}`,
      `   |     ${'^'.repeat(random.between(1, 12))}`,
    ],
    () => [
      'python run.py',
      'Traceback (most recent call last):',
      `  File "/srv/${path()}", line ${number(400)}, in __init__`,
      `    ${statement()}`,
      `    ${'~'.repeat(random.between(3, 12))}^^^^`,
      `KeyError: '${word()}'`,
    ],
    () => [
      'docker ps',
      'CONTAINER ID   IMAGE            STATUS         PORTS',
      ...random.some(
        3,
        () =>
          `${hex(12)}   ${`${word()}:1.${number(20)}`.padEnd(17)}${`Up ${number(59)} minutes`.padEnd(15)}0.0.0.0:${number(9000)}->80/tcp`,
      ),
    ],
    () => ['sha256sum *', ...random.some(2, () => `${hex(64)}  ${fileName(random)}`)],
    () => [
      'tail app.log',
      ...random.some(
        4,
        () =>
          `[2026-0${number(9)}-1${number(9)} 08:1${number(9)}:0${number(9)}] ${random.pick(['INFO ', 'WARN ', 'ERROR'])} ${word()}.worker id=${hex(8)} took=${number(2000)}ms`,
      ),
    ],
    () => [
      'npm test',
      ...random.some(2, () => ` ✓ ${path()} (${number(30)} tests) ${number(900)}ms`),
      '',
      `Tests: ${number(80)} passed, 0 failed`,
    ],
  ];
  const lines: string[] = [];
  while (lines.length < count) {
    const [command, ...output] = random.pick(outputs)();
    lines.push(`sam@build-01:~/${word()}$ ${command}`, ...output);
  }
  return lines.slice(0, count);
}
