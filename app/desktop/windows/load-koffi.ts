import type Koffi from 'koffi';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../../system/package';

/**
 * A package installed inside WSL has koffi's Windows binary only in assets/wsl/koffi. When koffi finds no binary of
 * its own it looks in `process.resourcesPath`, which only Electron sets.
 */
export function loadKoffi(): typeof Koffi {
  const load = () => createRequire(import.meta.url)('koffi') as typeof Koffi;
  if ('resourcesPath' in process) return load();
  Reflect.set(process, 'resourcesPath', join(packageRoot, 'assets/wsl'));
  try {
    return load();
  } finally {
    Reflect.deleteProperty(process, 'resourcesPath');
  }
}
