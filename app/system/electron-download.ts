// Electron's own download, by the installer in its npm package, which knows the checksums and the mirror settings.
import spawn from 'cross-spawn';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Readable } from 'node:stream';

async function run(program: string, args: string[], cwd: string): Promise<void> {
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const [[code], said] = await Promise.all([once(child, 'exit'), text(child.stderr as Readable)]);
  if (code !== 0) throw new Error(said.trim().split('\n')[0] || `${program} failed`);
}

/** Only a checkout has that package, since electron-builder refuses it as a dependency. Returns its folder. */
export async function fetchInstaller(version: string, scratch: string): Promise<string> {
  const flags = ['--prefix=.', '--global=false', '--ignore-scripts', '--no-engine-strict', '--no-audit'];
  await run('npm', ['install', ...flags, '--loglevel=error', `electron@${version}`], scratch);
  return join(scratch, 'node_modules/electron');
}

/** Returns the folder, inside the installer's, that holds Electron. */
export async function downloadElectron(installer: string): Promise<string> {
  await run(process.execPath, ['install.js'], installer);
  return join(installer, 'dist');
}
