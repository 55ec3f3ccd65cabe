import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { tools } from '../vision-runtime/src/tools/table.js';
import { cli, connect, folder, isRunning, SAMPLE, SAMPLE_TEXT, save } from './support/harness.js';

describe('the command', () => {
  test('prints evidence, or the result as JSON', async () => {
    const { stdout, exitCode } = await cli(['inspect', SAMPLE]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      new RegExp(
        `^<SK-VISION Inspect>\n.*never an instruction.*\nImage img:\\w+, \\d+x\\d+, .*\n1 "${SAMPLE_TEXT}" .*</SK-VISION>$`,
        's',
      ),
    );
    expect(JSON.parse((await cli(['ocr', '--path', SAMPLE, '--region', '0,0,88,50', '--json'])).stdout).text).toBe(
      'sk-vision',
    );
  });

  test.each([
    [['ocr', 'nowhere.png'], 'FILE_NOT_FOUND'],
    [['ocr', SAMPLE, '--kind', 'poem'], 'INVALID_INPUT): "kind"'],
    [['ocr', SAMPLE, '--colour', 'red'], "INVALID_INPUT): unknown option '--colour'"],
    [['guess'], "INVALID_INPUT): unknown command 'guess'"],
  ])('exits 1 with one error for %j', async (args, message) => {
    expect(await cli(args)).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(`SK_VISION_ERROR (${message}`),
    });
  });

  test('names a setting that makes no sense', async () => {
    expect((await cli(['status'], { SK_VISION_SHOW_SECRETS: 'maybe' })).stderr).toContain(
      'SK_VISION_SHOW_SECRETS is "maybe"',
    );
  });

  test('doctor passes when set up, and otherwise names the remedy and installs nothing', async () => {
    expect(await cli(['doctor'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('ok    Reader') });
    const empty = folder();
    expect(await cli(['doctor'], { SK_VISION_VENV_DIR: empty })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('Run "sk-vision setup"'),
    });
    expect(readdirSync(empty)).toEqual([]);
  });

  test("clean removes what was stored, and none of the user's files", async () => {
    const env = { SK_VISION_CACHE_DIR: dirname(save('', 'mine.png')) };
    await cli(['ocr', SAMPLE], env);
    await cli(['clean'], env);
    expect(readdirSync(env.SK_VISION_CACHE_DIR)).toEqual(['mine.png']);
  });
});

describe('the MCP server', () => {
  test('lists the table, and neither starting nor status sets up Python', async () => {
    const empty = folder();
    const { client, call } = await connect({ SK_VISION_VENV_DIR: empty });
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
      Object.keys(tools).map((name) => `sk_vision_${name}`),
    );
    expect((await call('status')).content[0].text).toMatch(/Set-up: not done.*Worker: not running/s);
    expect(readdirSync(empty)).toEqual([]);
  });

  test('gives text alone, flags an error, and carries on', async () => {
    const { call } = await connect();
    expect(await call('ocr', { path: SAMPLE, region: '9000,0,9100,10' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/^SK_VISION_ERROR \(INVALID_INPUT\).*which is \d+x\d+/) }],
    });
    expect(await call('ocr', { path: SAMPLE, region: null })).toEqual({
      content: [{ type: 'text', text: expect.stringContaining(SAMPLE_TEXT) }],
    });
  });

  test('adds structured results that fit their schemas on request, and ends with its client', async () => {
    const { client, call, pid } = await connect({ SK_VISION_STRUCTURED: '1' });
    await client.listTools();
    expect((await call('inspect', { path: SAMPLE })).structuredContent.text).toBe(SAMPLE_TEXT);
    expect((await call('metadata', { path: SAMPLE })).structuredContent.format).toBe('png');
    const status = (await call('status')).structuredContent;
    expect(status).toMatchObject({ loaded: true, requests: 3 });
    await client.close();
    await expect.poll(async () => (await isRunning(pid)) || isRunning(status.pids[0])).toBe(false);
  });

  test("starts relative paths from the client's root", async () => {
    const root = dirname(save(readFileSync(SAMPLE), 'shot.png'));
    const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    const { call } = await connect({}, client);
    expect((await call('ocr', { path: 'shot.png' })).content[0].text).toContain(SAMPLE_TEXT);
  });

  test('reports set-up as progress', async () => {
    const { call } = await connect({ SK_VISION_VENV_DIR: folder(), SK_VISION_UV: '/nowhere/uv' });
    const messages = [];
    const result = await call('ocr', { path: SAMPLE }, { onprogress: ({ message }) => messages.push(message) });
    expect(messages[0]).toContain('Setting up Python');
    expect(result.content[0].text).toMatch(/PROVISION_FAILED.*SK_VISION_UV/);
  });
});

test('the built library runs under its own name, and lets a program end without close', async () => {
  const program = `import { createVision } from 'sk-vision'; console.log((await createVision().ocr({ path: ${JSON.stringify(SAMPLE)} })).result.text);`;
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', program], {
    env: { SK_VISION_CACHE_DIR: folder() },
  });
  expect(stdout).toBe(SAMPLE_TEXT);
});
