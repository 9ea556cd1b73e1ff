import { defineConfig } from 'vitest/config';

// build/test.ts names the suite. Every suite but the default one is a folder of its own.
const suite = process.env.TEST_SUITE ?? 'default';
const isDefault = suite === 'default';

export default defineConfig({
  cacheDir: '.cache/vite',
  test: {
    include: [isDefault ? 'test/**/*.test.ts' : `test/${suite}/**/*.test.ts`],
    exclude: isDefault ? ['test/{claude,windows,apps,install,stress,bench}/**'] : [],
    maxWorkers: isDefault ? 2 : 1,
    testTimeout: isDefault ? 90_000 : 1_800_000,
    hookTimeout: isDefault ? 90_000 : 900_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    setupFiles: ['test/support/setup.ts'],
    disableConsoleIntercept: !isDefault,
  },
});
