// Starts each real host in an empty home, and speaks to it as its own interface would.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { readSettings } from '../../vision-runtime/src/settings.js';
import { dataUrl } from '../support/draw.js';
import { save } from '../support/harness.js';
import { NODE_BIN, programOf } from './setup.js';

function write(folder, name, value) {
  mkdirSync(folder, { recursive: true });
  save(JSON.stringify(value), name, folder);
}

export const environmentOf = ({ home, project, env }) => ({
  HOME: home,
  PWD: project,
  PATH: `${NODE_BIN}:/usr/bin:/bin`,
  SK_VISION_VENV_DIR: readSettings().venvDir,
  HF_HUB_OFFLINE: '1',
  npm_config_offline: 'true',
  ...env,
});

function launch(program, args, place, env) {
  const child = execa(program, args, {
    cwd: place.project,
    extendEnv: false,
    env: { ...environmentOf(place), ...env },
    reject: false,
  });
  const stop = async () => {
    child.kill();
    await child;
  };
  onTestFinished(stop);
  return { child, stop };
}

const modelOf = (input) => ({
  tool_call: true,
  modalities: { input, output: ['text'] },
  limit: { context: 100_000, output: 2000 },
});

function openCode(version) {
  const quiet = [
    'AUTOUPDATE',
    'MODELS_FETCH',
    'DEFAULT_PLUGINS',
    'LSP_DOWNLOAD',
    'CLAUDE_CODE',
    'EXTERNAL_SKILLS',
    'FREE_MODELS',
  ];
  return {
    name: 'opencode',
    configure({ home, url, model, allowed }) {
      const folder = join(home, '.config', 'opencode');
      // With these in place, OpenCode installs nothing at its start.
      write(folder, 'package-lock.json', { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } });
      mkdirSync(join(folder, 'node_modules'), { recursive: true });
      write(folder, 'opencode.json', {
        share: 'disabled',
        snapshot: false,
        model: `fake/${model}`,
        enabled_providers: ['fake'],
        permission: { external_directory: { '*': 'deny', [`${allowed}/*`]: 'allow' } },
        provider: {
          fake: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: url, apiKey: 'none' },
            models: { blind: modelOf(['text']), sighted: modelOf(['text', 'image']) },
          },
        },
        // Otherwise version 2 looks for model servers on local ports.
        ...(version === 2 && { plugins: ['ollama', 'lmstudio', 'vllm'].map((name) => `-opencode.provider.${name}`) }),
      });
    },
    async start(place) {
      const env = {
        OPENCODE_SERVER_PASSWORD: 'test',
        ...Object.fromEntries(quiet.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      };
      const { child, stop } = launch(
        programOf(`opencode${version}`, 'opencode'),
        ['serve', '--hostname', '127.0.0.1', '--port', '0'],
        place,
        env,
      );
      const origin = await new Promise((found) =>
        child.stdout.on(
          'data',
          (data) => /http:\/\/127\.0\.0\.1:\d+/.test(data) && found(/http:\/\/127\.0\.0\.1:\d+/.exec(data)[0]),
        ),
      );
      const post = async (path, body) => {
        const headers = { 'content-type': 'application/json', authorization: `Basic ${btoa('opencode:test')}` };
        const response = await fetch(`${origin}${version === 2 ? '/api' : ''}/session${path}`, {
          method: 'POST',
          headers,
          body: JSON.stringify(body),
        });
        const reply = await response.text();
        if (!response.ok) throw new Error(reply);
        return reply && JSON.parse(reply);
      };
      place.chat ??= await post('', { title: 'test' }).then((reply) => (reply.data ?? reply).id);
      function say(text, image) {
        const request = /^\/vision ?(.*)/.exec(text)?.[1];
        const urls = image ? [dataUrl(image)] : [];
        const files = urls.map((uri) => ({ uri, name: 'image.png' }));
        const parts = urls.map((url) => ({ type: 'file', mime: 'image/png', filename: 'image.png', url }));
        if (request === undefined)
          return version === 1
            ? post(`/${place.chat}/message`, { parts: [{ type: 'text', text }, ...parts] })
            : post(`/${place.chat}/prompt`, { text, files });
        return post(
          `/${place.chat}/command`,
          version === 1 ? { command: 'vision', arguments: request, parts } : { name: 'vision', text: request, files },
        );
      }
      return { say, stop, pid: child.pid };
    },
  };
}

const pi = {
  name: 'pi',
  configure({ home, url, model }) {
    const folder = join(home, '.pi', 'agent');
    const models = [
      { id: 'blind', input: ['text'] },
      { id: 'sighted', input: ['text', 'image'] },
    ];
    write(folder, 'models.json', {
      providers: { fake: { baseUrl: url, api: 'openai-completions', apiKey: 'none', models } },
    });
    write(folder, 'settings.json', { defaultProvider: 'fake', defaultModel: model, enableAnalytics: false });
  },
  async start(place) {
    const { child, stop } = launch(programOf('pi', 'pi'), ['--mode', 'rpc', '--continue'], place, {
      PI_OFFLINE: '1',
      PI_SKIP_VERSION_CHECK: '1',
    });
    let settled = () => {};
    child.stdout.on('data', (data) => data.includes('"agent_settled"') && settled());
    const say = (message, image) =>
      new Promise((resolve) => {
        settled = resolve;
        const images = image && [{ type: 'image', mimeType: 'image/png', data: image.toString('base64') }];
        child.stdin.write(`${JSON.stringify({ type: 'prompt', message, images })}\n`);
      });
    return { say, stop, pid: child.pid };
  },
};

export const DRIVERS = { 'OpenCode 1': openCode(1), 'OpenCode 2': openCode(2), Pi: pi };
