import { join } from 'node:path';

export { version } from '../../package.json';

/** Two levels up from both app/system (source) and dist/app (bundles). */
export const packageRoot = join(import.meta.dirname, '../..');

/** The bundle built from `NAME.entry.ts`. */
export const entryFile = (name: string): string => join(packageRoot, 'dist/app', `${name}.cjs`);

/** The environment in which `process.execPath` runs a script, whether it is Node or Electron. */
export const nodeEnv = (env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv => ({
  ...env,
  ELECTRON_RUN_AS_NODE: '1',
});
