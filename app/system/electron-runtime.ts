// Finds an Electron binary, fetching one on first use.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { devDependencies } from '../../package.json';
import { messageOf, UserError } from './errors';
import { packageRoot } from './package';

const VERSION = devDependencies.electron.replace(/^\D+/, '');
const BINARIES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};
const BINARY = BINARIES[process.platform] ?? 'electron';
const OVERRIDE_HINT = 'Set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.';

const checkoutInstaller = join(packageRoot, 'node_modules/electron');
const isCheckout = () => existsSync(checkoutInstaller);

function userCache(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData/Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** An installed package's own folder may belong to root, and npm empties it on each update. */
const ownFolder = () =>
  isCheckout() ? join(packageRoot, '.electron') : join(userCache(), 'claude-utils', `electron-${VERSION}`);

/** The folder that Electron was unpacked in. */
export const electronFolder = (binary: string): string => binary.slice(0, -BINARY.length - 1);

/** The Electron that is already here, if any. */
export function findElectron(): string | undefined {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const binary = join(override, BINARY);
    if (existsSync(binary)) return binary;
    throw new UserError('not_found', `ELECTRON_OVERRIDE_DIST_PATH is set, but ${binary} does not exist.`);
  }
  if (process.versions.electron) return process.execPath;
  return [join(checkoutInstaller, 'dist', BINARY), join(ownFolder(), BINARY)].find((binary) => existsSync(binary));
}

async function fetchElectron(scratch: string): Promise<string> {
  const { downloadElectron, fetchInstaller } = await import('./electron-download');
  try {
    return await downloadElectron(isCheckout() ? checkoutInstaller : await fetchInstaller(VERSION, scratch));
  } catch (error) {
    const problem = `Electron's own download failed (${messageOf(error)}).`;
    if (process.platform !== 'linux' || process.arch !== 'x64') {
      throw new UserError('unavailable', `${problem} ${OVERRIDE_HINT}`);
    }
    console.error(`${problem} Falling back to the Electron 41 in conda-forge.`);
    return (await import('./electron-conda')).fetchCondaElectron(scratch);
  }
}

async function scratchBeside(folder: string): Promise<string> {
  try {
    await mkdir(dirname(folder), { recursive: true });
    return await mkdtemp(`${folder}-`);
  } catch (error) {
    throw new UserError('unavailable', `Electron can't be put in ${folder}: ${messageOf(error)}. ${OVERRIDE_HINT}`);
  }
}

export async function ensureElectron(): Promise<string> {
  const present = findElectron();
  if (present) return present;
  const folder = ownFolder();
  console.error(`Downloading Electron ${VERSION}, which the tray app and the history run on, to ${folder} (once)…`);
  const scratch = await scratchBeside(folder);
  try {
    const fetched = await fetchElectron(scratch);
    // The folder appears whole or not at all. Another start may have got there first.
    if (!existsSync(join(folder, BINARY))) {
      await rm(folder, { recursive: true, force: true });
      await rename(fetched, folder);
    }
    return join(folder, BINARY);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
