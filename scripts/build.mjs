// Bundles the product into dist/. Loading the libraries' own hundreds of files would double a cold start.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa, execaNode } from 'execa';
import { fingerprint } from './fingerprint.mjs';

rmSync('dist', { recursive: true, force: true });
const [{ metafile }] = await Promise.all([
  build({
    entryPoints: {
      cli: 'hooks/cli/main.ts',
      index: 'hooks/index.ts',
      pi: 'hooks/pi/extension.ts',
      definitions: 'scripts/tool-definitions.ts',
    },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    metafile: true,
    // jsonc-parser's main file is UMD, which cannot be bundled.
    mainFields: ['module', 'main'],
    external: ['sharp', 'heic-decode', 'exifr', 'undici'],
    // Bundled CommonJS libraries expect these two.
    define: { __filename: 'import.meta.url' },
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }),
  execa('tsc', ['--noCheck'], { preferLocal: true, stdio: 'inherit' }),
]);

const bundled = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const notices = [...bundled].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^licen[sc]e/i.test(file));
  return [`${name} (${license})`, ...texts.map((file) => readFileSync(join(folder, file), 'utf8'))].join('\n\n');
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join('\n\n----\n\n'));
writeFileSync('dist/tools.json', (await execaNode('dist/definitions.js')).stdout);
rmSync('dist/definitions.js');
for (const path of ['SKILL.md', 'skill']) cpSync(path, join('dist/skills/sk-vision', path), { recursive: true });
writeFileSync('dist/fingerprint', fingerprint());
