// The Electron adapter of electron-program.ts, as a Desktop in the test's process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'rolldown';
import type { Desktop } from '../../app/desktop/desktop';
import { Emitter } from '../../app/system/emitter';
import { packageRoot } from '../../app/system/package';

/** Two levels below the package root, as the product's bundles are. */
const FOLDER = join(packageRoot, '.cache/electron-program');
let bundled: Promise<unknown> | undefined;

const bundle = () =>
  build({
    input: { program: join(import.meta.dirname, 'electron-program.ts') },
    platform: 'node',
    external: ['electron', 'koffi'],
    output: {
      dir: FOLDER,
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
    },
  });

export async function remoteElectronDesktop(env: NodeJS.ProcessEnv, { native }: { native: boolean }) {
  await (bundled ??= bundle());
  const args = [join(FOLDER, 'program.cjs'), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const child = spawn(process.execPath, args, {
    env: {
      ...env,
      ELECTRON_RUN_AS_NODE: undefined,
      TEST_NATIVE: native ? '1' : '',
      TEST_PROFILE: mkdtempSync(join(tmpdir(), 'profile-')),
    },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let said = '';
  child.stderr!.on('data', (chunk) => (said += chunk));
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error(`Electron exited: ${said}`)));
  const [traits] = await Promise.race([once(child, 'message'), died]);

  const changed = new Emitter<string>();
  const pending: ((reply: any) => void)[] = [];
  child.on('message', (message: any) => (message.reason ? changed.emit(message.reason) : pending[message.id](message)));
  const call = async (method: string, ...args: unknown[]) => {
    const reply = new Promise<any>((resolve) => child.send({ id: pending.push(resolve) - 1, method, args }));
    const { value, error } = await Promise.race([reply, died]);
    if (error) throw Object.assign(new Error(error.message), error);
    return value instanceof Uint8Array ? Buffer.from(value) : value;
  };
  return {
    ...traits,
    onChange: changed.on,
    serial: () => call('serial'),
    formats: () => call('formats'),
    read: (format, options) => call('read', format, options),
    write: (formats, options) =>
      call('write', formats, { ...options, offer: options?.offer && { text: options.offer.text } }),
    async close() {
      child.kill('SIGKILL');
      await exited;
    },
  } as Desktop;
}
