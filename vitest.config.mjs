import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: ['scripts/build-kernels.mjs'],
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/**', 'test/exports/**', 'test/peers/**'],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'exports',
          include: ['test/{exports,peers}/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 500_000,
        },
      },
      {
        test: {
          name: 'browser',
          include: ['test/editor/browser/*.test.ts'],
          // Each file starts a workbench, which takes all of a small machine.
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
