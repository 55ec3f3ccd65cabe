import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'light',
          include: ['test/*.test.ts'],
          globalSetup: 'test/support/setup.ts',
          testTimeout: 60_000,
          // Neither the hub nor a developer's own models may play a part.
          env: { HF_HUB_OFFLINE: '1', HF_HUB_CACHE: 'node_modules/.cache/empty-hub', SK_VISION_MODELS_DIR: '' },
        },
      },
      {
        test: {
          name: 'hosts',
          include: ['test/hosts/*.test.ts'],
          globalSetup: ['test/support/setup.ts', 'test/hosts/setup.ts'],
          fileParallelism: false,
          testTimeout: 240_000,
        },
      },
      {
        test: {
          name: 'models',
          include: ['test/models/*.test.ts'],
          globalSetup: ['test/support/setup.ts', 'test/models/setup.ts'],
          fileParallelism: false,
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
