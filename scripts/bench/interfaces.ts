import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execaNode } from 'execa';
import type { Bench } from './bench.js';
import { medianMs, race, type Timed, timed } from './measure.js';
import { argumentsFor, drawScreens, type Screen, SIZES } from './screens.js';

const PLUGIN = pathToFileURL(resolve('dist/pi.js')).href;

/** Loads the Pi plugin in a new process, types each text into it, and times each step. */
async function throughPlugin(cache: string, texts: string[]): Promise<Timed[]> {
  const { stdout } = await execaNode('scripts/bench/plugin-host.mjs', [PLUGIN, ...texts], {
    env: { SK_VISION_CACHE_DIR: cache },
    nodeOptions: [],
  });
  return JSON.parse(stdout);
}

function command(cache: string, tool: string, { path, ...named }: Record<string, unknown>): Promise<Timed> {
  const flags = Object.entries(named).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const args = [tool, ...(path ? [String(path)] : []), ...flags];
  return timed(() => execaNode('dist/cli.js', args, { env: { SK_VISION_CACHE_DIR: cache }, nodeOptions: [] }));
}

async function throughMcp(cache: string, tool: string, calls: Record<string, unknown>[]): Promise<Timed[]> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { ...(process.env as Record<string, string>), SK_VISION_CACHE_DIR: cache };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: ['dist/cli.js', 'mcp'], env }));
  const { runs } = await race(calls, {
    runs: (args) => timed(() => client.callTool({ name: `sk_vision_${tool}`, arguments: args })),
  });
  await client.close();
  return runs;
}

/** Cold is the first call in a process. Warm is the median of the later ones, each on a new picture. */
export async function interfaces({ folder, seed, newCache }: Bench): Promise<void> {
  const coldAndWarm = ([cold, ...warm]: Timed[]): string => `${Math.round(cold.ms)} / ${Math.round(medianMs(warm))}`;
  for (const size of Object.keys(SIZES) as (keyof typeof SIZES)[]) {
    const screens = await drawScreens(folder, size, 4, seed + 1);
    const rows = [];
    for (const tool of Object.keys(argumentsFor(screens[0]))) {
      const calls = screens.map((screen) => argumentsFor(screen)[tool]);
      const texts = calls.map((args) => JSON.stringify([tool, args]));
      rows.push({
        [size]: tool,
        command: Math.round((await command(newCache(), tool, calls[0])).ms),
        'MCP cold / warm': coldAndWarm(await throughMcp(newCache(), tool, calls)),
        'plugin cold / warm': coldAndWarm((await throughPlugin(newCache(), texts)).slice(1)),
      });
    }
    console.table(rows);
  }
}

export async function plugin({ folder, seed, newCache }: Bench): Promise<void> {
  const runs = await race(await drawScreens(folder, '1080p', 7, seed + 2), {
    'loading the plugin': async () => (await throughPlugin(newCache(), []))[0],
    '/vision': async ({ path }: Screen) => (await throughPlugin(newCache(), [`/vision ${path}`]))[1],
    'cold inspect command': ({ path }: Screen) => command(newCache(), 'inspect', { path }),
  });
  console.table(Object.entries(runs).map(([name, own]) => ({ name, ms: medianMs(own) })));
}
