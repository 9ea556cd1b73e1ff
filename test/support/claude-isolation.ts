// Fetches the public Claude Code package, then cuts this test process off from the network.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import koffi from 'koffi';
import { packageRoot } from '../../app/system/package';

const VERSION = '2.1.358';
const folder = join(packageRoot, '.cache', `claude-code-${VERSION}`);
const CLONE_NEWNS = 0x20000;
const CLONE_NEWNET = 0x40000000;

/** A native program, under this name on Linux too. */
export const CLAUDE_PROGRAM = join(folder, 'node_modules/@anthropic-ai/claude-code/bin/claude.exe');

function install() {
  const done = join(folder, 'installed');
  if (existsSync(done)) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private": true}');
  // Of all the install scripts, only the package's own is run. It links the program for this system.
  const npmInstall = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync('npm', [...npmInstall, `@anthropic-ai/claude-code@${VERSION}`], { cwd: folder });
  execFileSync(process.execPath, [join(CLAUDE_PROGRAM, '../../install.cjs')], { cwd: folder });
  writeFileSync(done, '');
}

export const isIsolated = () => Object.keys(networkInterfaces()).join() === 'lo';

/**
 * Moves this process, and all that it starts from now on, into a network namespace with only loopback.
 * Call it first in a test file: `beforeAll(isolate)`.
 */
export function isolate() {
  install();
  if (koffi.load('libc.so.6').func('int unshare(int)')(CLONE_NEWNET | CLONE_NEWNS) !== 0) {
    throw new Error('These tests need the right to make namespaces. Run: unshare -r npm run test:claude');
  }
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' } });
  run('ip', 'link', 'set', 'lo', 'up');
  // An X server in here can't see that a display is taken outside, and would replace that display's socket.
  run('mount', '--make-rprivate', '/');
  run('mount', '--mkdir', '-t', 'tmpfs', '-o', 'mode=1777', 'tmpfs', '/tmp/.X11-unix');
}
