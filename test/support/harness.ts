import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { afterAll } from 'vitest';
import { createVision } from '../../vision-runtime/src/index.js';

export const CLI = resolve('dist/cli.js');
export const SAMPLE = resolve('vision-runtime/models/self-test.png');
export const SAMPLE_TEXT = 'sk-vision reads 0123456789';

const root = mkdtempSync(join(tmpdir(), 'sk-vision-test-'));
const closers = [];
afterAll(async () => {
  await Promise.all(closers.map((close) => close()));
  rmSync(root, { recursive: true, force: true });
});

export const folder = () => mkdtempSync(join(root, 'case-'));

export function save(content, name = 'picture.png', place = folder()) {
  writeFileSync(join(place, name), content);
  return join(place, name);
}

export function script(body) {
  const path = save(`#!/bin/sh\n${body}\n`, 'program');
  chmodSync(path, 0o755);
  return path;
}

/** A server on loopback, for the length of the test file. Returns its URL. */
export async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  closers.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export function newVision(settings = {}) {
  const vision = createVision({ cacheDir: folder(), ...settings });
  closers.push(() => vision.close());
  return vision;
}

export const cli = (args, env = {}) =>
  execa(process.execPath, [CLI, ...args], { reject: false, env: { SK_VISION_CACHE_DIR: folder(), ...env } });

export async function connect(env = {}, client = new Client({ name: 'test', version: '1' })) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp'],
    env: { ...process.env, SK_VISION_CACHE_DIR: folder(), ...env },
  });
  await client.connect(transport);
  closers.push(() => client.close());
  const call = (name, args = {}, options = undefined) =>
    client.callTool({ name: `sk_vision_${name}`, arguments: args }, undefined, options);
  return { client, call, pid: transport.pid };
}

/** A process that has ended but has no parent left to collect it counts as gone. */
export async function isRunning(pid) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return /^[^Z]/.test(stdout.trim());
}
