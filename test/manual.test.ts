import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { definitionOf, toolEntries } from '../vision-runtime/src/tools/table.js';
import { CLI, folder } from './support/harness.js';

const HEADING = '## Parameters\n';

function parameterTable({ properties, required = [] }) {
  const rows = Object.entries(properties).map(([name, schema]) => {
    const type = schema.enum?.map((value) => `\`${value}\``).join(', ') ?? schema.type ?? 'JSON';
    const otherwise = required.includes(name) ? 'required' : 'default' in schema ? `\`${schema.default}\`` : '';
    return `| \`${name}\` | ${type} | ${otherwise} | ${schema.description?.replaceAll('|', '\\|') ?? ''} |`;
  });
  return rows.length > 0
    ? ['| Name | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...rows].join('\n')
    : 'None.';
}

describe.each(toolEntries.map(([name]) => name))('the page of %s', (name) => {
  const page = readFileSync(`feature-catalog/tools/${name}.md`, 'utf8');

  test('lists its parameters; `npm test -- -u` rewrites them', () =>
    expect(
      `${page.split(HEADING)[0]}${HEADING}\n${parameterTable(definitionOf(name).inputSchema)}\n`,
    ).toMatchFileSnapshot(`../feature-catalog/tools/${name}.md`));

  for (const [, args, printed] of page.matchAll(/^sk-vision (.*)\n# (.*)/gm)) {
    test(`sk-vision ${args}`, async () => {
      const env = { SK_VISION_CACHE_DIR: folder() };
      expect((await execa(`"${process.execPath}" "${CLI}" ${args}`, { shell: true, env })).stdout).toContain(printed);
    });
  }
});
