import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';

// A folder each, since both OpenCodes have a program of the same name. Pi needs a newer Node than we do.
const PACKAGES = {
  node: 'node@24',
  opencode1: 'opencode-ai@1.19.5',
  opencode2: '@opencode/cli@2.2.5',
  pi: '@earendil-works/pi-coding-agent@1.11.0',
};

const folderOf = (name) => join(homedir(), '.cache', 'sk-vision-hosts', PACKAGES[name].replace(/\W+/g, '-'));
export const programOf = (name, program) => join(folderOf(name), 'node_modules', '.bin', program);
export const NODE_BIN = join(folderOf('node'), 'node_modules', 'node', 'bin');

async function installHosts() {
  for (const [name, spec] of Object.entries(PACKAGES)) {
    const cwd = folderOf(name);
    if (existsSync(join(cwd, 'installed'))) continue;
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, 'package.json'), '{}');
    await execa('npm', ['install', '--prefix', cwd, spec], {
      cwd,
      env: { PATH: NODE_BIN + delimiter + process.env.PATH },
    });
    writeFileSync(join(cwd, 'installed'), '');
  }
}

async function installAs(spec, cwd) {
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  await execa('npm', ['install', '--prefix', cwd, spec], { cwd });
  return join(cwd, 'node_modules', '.bin', 'sk-vision');
}

/** The hosts load the release from outside the checkout: as npm packs it, and as npm builds it from the last commit. */
export default async function setup({ provide }) {
  await installHosts();
  const cwd = mkdtempSync(join(tmpdir(), 'sk-vision-release-'));
  const { stdout } = await execa('npm', [
    'pack',
    '--json',
    '--ignore-scripts',
    '--foreground-scripts=false',
    '--pack-destination',
    cwd,
  ]);
  const [{ filename, size }] = JSON.parse(stdout);
  provide('tarball', await installAs(join(cwd, filename), join(cwd, 'tarball')));
  provide('git URL', await installAs(`git+${pathToFileURL('.')}`, join(cwd, 'git')));
  provide('tarballBytes', size);
  return () => rmSync(cwd, { recursive: true });
}
