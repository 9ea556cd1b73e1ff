// Finds an Electron binary, fetching one on first use.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { condaElectron, fetchCondaElectron } from './electron-conda';
import { UserError } from './errors';
import { packageRoot } from './package';

const BINARIES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

const electronPackage = () =>
  dirname(createRequire(join(packageRoot, 'package.json')).resolve('electron/package.json'));

function downloadedElectron(): string | undefined {
  const pathFile = join(electronPackage(), 'path.txt');
  return existsSync(pathFile) ? join(electronPackage(), 'dist', readFileSync(pathFile, 'utf8')) : undefined;
}

/** The Electron that is already here, if any. */
export function findElectron(): string | undefined {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const binary = join(override, BINARIES[process.platform] ?? 'electron');
    if (existsSync(binary)) return binary;
    throw new UserError('not_found', `ELECTRON_OVERRIDE_DIST_PATH is set, but ${binary} does not exist.`);
  }
  if (process.versions.electron) return process.execPath;
  return [downloadedElectron(), condaElectron()].find((binary) => binary && existsSync(binary));
}

export async function ensureElectron(): Promise<string> {
  const present = findElectron();
  if (present) return present;
  console.error('Downloading Electron (once)…');
  const install = promisify(execFile)(process.execPath, [join(electronPackage(), 'install.js')]);
  const failure = await install.then(
    () => 'it left no binary',
    (error: { stderr?: string }) => error.stderr?.split('\n')[0],
  );
  const downloaded = findElectron();
  if (downloaded) return downloaded;

  const problem = `Electron's own download failed (${failure}).`;
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new UserError('unavailable', `${problem} Set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.`);
  }
  console.error(`${problem} Falling back to the Electron 41 in conda-forge.`);
  return fetchCondaElectron();
}
