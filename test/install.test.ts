import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { readSettings } from '../vision-runtime/src/settings.js';
import { CLI, folder, SAMPLE, SAMPLE_TEXT, save } from './support/harness.js';

function project(files = {}) {
  const [cwd, home] = [folder(), folder()];
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true });
    save(content, name, cwd);
  }
  const env = { HOME: home, PATH: process.env.PATH, SK_VISION_VENV_DIR: readSettings().venvDir };
  return {
    cwd,
    home,
    run: (...args) => execa(process.execPath, [CLI, ...args], { cwd, env, extendEnv: false, reject: false }),
    read: (name) => readFileSync(resolve(cwd, name), 'utf8'),
  };
}

test('keeps comments, other entries and line ends, and is safe to repeat', async () => {
  const before =
    '\ufeff{\r\n\t// mine\r\n\t"plugin": [\r\n\t\t"other", // theirs\r\n\t],\r\n\t"theme": "dark"\r\n}\r\n';
  const { run, read } = project({ 'opencode.jsonc': before });
  await run('install', 'opencode');
  const after = read('opencode.jsonc');
  expect(parse(after.slice(1))).toEqual({ plugin: ['other', resolve('.')], theme: 'dark' });
  expect(after).toMatch(/^\ufeff.*\/\/ mine.*\/\/ theirs/s);
  expect(after).not.toMatch(/[^\r]\n/);
  expect((await run('install', 'opencode')).stdout).toContain('Nothing needed changing');
  await run('uninstall', 'opencode');
  expect(parse(read('opencode.jsonc').slice(1))).toEqual({ plugin: ['other'], theme: 'dark' });
  expect(read('opencode.jsonc')).toMatch(/\/\/ mine.*\/\/ theirs/s);
});

test.each([
  ['cursor', '.cursor/mcp.json', '{"mcpServers": {'],
  ['cursor', '.cursor/mcp.json', '{"mcpServers": []}'],
  ['pi', '.pi/settings.json', '{"packages": "one"}'],
  ['devin', '.devin/config.json', '[]'],
  ['codex', '.codex/config.toml', 'model = '],
])('leaves a bad %s config untouched: %s %s', async (host, name, content) => {
  const { run, read, cwd } = project({ [name]: content });
  const { exitCode, stderr } = await run('install', host);
  expect([exitCode, read(name), existsSync(join(cwd, '.devin/mcp_config.json'))]).toEqual([1, content, false]);
  expect(stderr).toMatch(new RegExp(`SK_VISION_ERROR.*${name}`));
});

test('the recorded server starts with an empty PATH, and has the vision prompt', async () => {
  const { run, read, home, cwd } = project();
  await run('install', 'cursor', '--user');
  const { command, args, env } = JSON.parse(read(join(home, '.cursor/mcp.json'))).mcpServers['sk-vision'];
  expect([command, args[0]].every(isAbsolute)).toBe(true);
  expect(read(join(home, '.cursor/skills/sk-vision/SKILL.md'))).toContain('sk_vision_inspect');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: { ...env, HOME: home, PATH: '' } }));
  const { content } = await client.callTool({ name: 'sk_vision_ocr', arguments: { path: SAMPLE } });
  const { prompts } = await client.listPrompts();
  const { messages } = await client.getPrompt({
    name: 'vision',
    arguments: { [prompts[0].arguments[0].name]: SAMPLE },
  });
  await client.close();
  expect(content[0].text).toContain(SAMPLE_TEXT);
  expect(messages[0].content.text).toMatch(new RegExp(`<SK-VISION COMMAND>.*${SAMPLE_TEXT}`, 's'));
});

test('adds and removes a TOML table, and nothing else', async () => {
  const before = '# mine\nmodel = "o3"\n\n[mcp_servers.other] # theirs\ncommand = "x"\n';
  const { run, read } = project({ '.codex/config.toml': before });
  await run('install', 'codex');
  expect(parseToml(read('.codex/config.toml')).mcp_servers['sk-vision'].args).toEqual([CLI, 'mcp']);
  expect((await run('install', 'codex')).stdout).toContain('Nothing needed changing');
  await run('uninstall', 'codex');
  expect(read('.codex/config.toml')).toBe(before);
});

test("keeps a linked config a link, the user's variables, and the user's own command", async () => {
  const real = save(
    '{"mcpServers": {"sk-vision": {"command": "old", "env": {"SK_VISION_MODEL": "none"}}}}',
    'mcp.json',
  );
  const { run, read, cwd } = project({ '.claude/commands/vision.md': 'my own' });
  symlinkSync(real, join(cwd, '.mcp.json'));
  await run('install', 'claude');
  expect(lstatSync(join(cwd, '.mcp.json')).isSymbolicLink()).toBe(true);
  expect(JSON.parse(read(real)).mcpServers['sk-vision']).toMatchObject({
    command: process.execPath,
    env: { SK_VISION_MODEL: 'none' },
  });
  await run('uninstall', 'claude');
  expect(read('.claude/commands/vision.md')).toBe('my own');
  expect(existsSync(join(cwd, '.claude/skills/sk-vision'))).toBe(false);
});
