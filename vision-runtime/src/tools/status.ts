import * as z from 'zod';
import { defineTool } from './tool.js';

export const status = defineTool({
  title: 'Status',
  description: 'See whether the worker is set up and running, and its memory. Starts nothing.',
  input: z.strictObject({}),
  output: z.object({
    model: z.string(),
    device: z.string(),
    setup: z.enum(['ready', 'in progress', 'not done']),
    progress: z.string().optional(),
    loaded: z.boolean(),
    pid: z.int().optional(),
    memoryMb: z.int(),
    requests: z.int(),
  }),
  async run(_, { runtime, requests, signal }) {
    const { environment, pid } = runtime;
    const worker = pid ? await runtime.request('status', {}, { signal }) : undefined;
    return {
      model: 'screen reader',
      device: 'cpu',
      setup: environment.ready
        ? ('ready' as const)
        : environment.step
          ? ('in progress' as const)
          : ('not done' as const),
      progress: environment.step,
      loaded: Boolean(worker?.loaded.length),
      pid,
      memoryMb: Math.round((worker?.memoryBytes ?? 0) / 1e6),
      requests,
    };
  },
  evidence: ({ model, device, setup, progress, loaded, pid, memoryMb, requests }) =>
    [
      `Model: ${model} on ${device}, ${loaded ? 'loaded' : 'not loaded'}`,
      `Set-up: ${setup}${progress ? ` (${progress})` : ''}`,
      `Worker: ${pid ? `process ${pid}, ${memoryMb} MB` : 'not running'}`,
      `Requests: ${requests}`,
    ].join('\n'),
});
