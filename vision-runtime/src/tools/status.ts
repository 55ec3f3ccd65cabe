import * as z from 'zod';
import { sum } from '../statistics.js';
import { defineTool } from './tool.js';

export const status = defineTool({
  title: 'Status',
  description: 'See the model, what is loaded, memory and download progress. Starts nothing.',
  input: z.strictObject({}),
  output: z.object({
    model: z.string(),
    modelInstalled: z.boolean(),
    device: z.string(),
    setup: z.enum(['ready', 'in progress', 'not done']),
    progress: z.array(z.string()),
    loaded: z.boolean(),
    networks: z.array(z.string()),
    pids: z.array(z.int()),
    memoryMb: z.int(),
    requests: z.int(),
  }),
  async run(_, { settings, workers, models, requests, signal }) {
    const { running } = workers;
    const states = await Promise.all(running.map((worker) => worker.request('status', {}, { signal })));
    const networks = states.flatMap(({ loaded }) => loaded);
    const installing = [
      ...workers.all.flatMap(({ environment }) => environment.builds.progress),
      ...models.installer.jobs.progress,
    ];
    return {
      model: settings.model,
      modelInstalled: models.installed,
      device: settings.baseUrl ? 'server' : (states.findLast(({ loaded }) => loaded.length > 0)?.device ?? 'none yet'),
      setup:
        installing.length > 0
          ? ('in progress' as const)
          : workers.light.environment.ready
            ? ('ready' as const)
            : ('not done' as const),
      progress: [...new Set([...installing, ...models.jobs.progress])],
      loaded: networks.length > 0,
      networks,
      pids: running.flatMap(({ pid }) => pid ?? []),
      memoryMb: Math.round(sum(states.map(({ memoryBytes }) => memoryBytes)) / 1e6),
      requests,
    };
  },
  evidence: ({ model, modelInstalled, device, setup, progress, networks, pids, memoryMb, requests }) =>
    [
      `Model: ${model}${modelInstalled || model === 'none' ? '' : ' (not installed)'}`,
      `Set-up: ${setup}`,
      ...progress.map((step) => `Now: ${step}`),
      `Worker: ${pids.length > 0 ? `running, ${memoryMb} MB, with ${networks.join(', ') || 'nothing'} loaded` : 'not running'}`,
      `Device: ${device}`,
      `Requests: ${requests}`,
    ].join('\n'),
});
