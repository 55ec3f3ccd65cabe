import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../../vision-runtime/src/package.js';
import { copiedFile, jsonEntry, jsonItem, type Plan, tomlServer } from './edits.js';

const NAME = 'sk-vision';

export interface Target {
  forUser: boolean;
  /** How a host starts the MCP server. Absolute, since a host's PATH may be minimal. */
  server: Record<string, unknown>;
}

const home = (...parts: string[]): string => join(homedir(), ...parts);
const configHome = (): string => process.env.XDG_CONFIG_HOME || home('.config');
const isOurs = (name: string): boolean => name === packagePath() || /(^|[\\/:])sk-vision(@.*|[\\/])?$/.test(name);

function skillIn(folder: string): Plan[] {
  const source = packagePath('dist', 'skills', NAME);
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.md'));
  return files.map((file) => copiedFile(join(folder, 'skills', NAME, file), join(source, file)));
}

const commandIn = (folder: string): Plan =>
  copiedFile(join(folder, 'commands', 'vision.md'), packagePath('hooks', 'prompts', 'vision.md'));

export const HOSTS = {
  opencode({ forUser }: Target): Plan[] {
    const folder = forUser ? join(configHome(), 'opencode') : '.';
    const path = join(folder, existsSync(join(folder, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json');
    // Both versions read "plugin".
    return [jsonItem(path, ['plugin'], packagePath(), isOurs)];
  },
  pi({ forUser }: Target): Plan[] {
    const folder = forUser ? process.env.PI_CODING_AGENT_DIR || home('.pi', 'agent') : '.pi';
    return [jsonItem(join(folder, 'settings.json'), ['packages'], packagePath(), isOurs)];
  },
  cursor({ forUser, server }: Target): Plan[] {
    const folder = forUser ? home('.cursor') : '.cursor';
    return [jsonEntry(join(folder, 'mcp.json'), ['mcpServers', NAME], server), commandIn(folder), ...skillIn(folder)];
  },
  devin({ forUser, server }: Target): Plan[] {
    const folder = forUser ? join(process.env.APPDATA || configHome(), 'devin') : '.devin';
    return [
      jsonEntry(join(folder, 'mcp_config.json'), ['mcpServers', NAME], server),
      jsonItem(join(folder, 'config.json'), ['permissions', 'allow'], `mcp__${NAME}__*`),
      ...skillIn(folder),
    ];
  },
  claude({ forUser, server }: Target): Plan[] {
    const folder = forUser ? home('.claude') : '.claude';
    return [
      jsonEntry(forUser ? home('.claude.json') : '.mcp.json', ['mcpServers', NAME], server),
      commandIn(folder),
      ...skillIn(folder),
    ];
  },
  codex({ forUser, server }: Target): Plan[] {
    const folder = forUser ? process.env.CODEX_HOME || home('.codex') : '.codex';
    return [tomlServer(join(folder, 'config.toml'), NAME, server), ...skillIn(forUser ? home('.agents') : '.agents')];
  },
};
