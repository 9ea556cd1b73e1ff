// An ordinary user with an empty HOME and a desktop. When the tests run as root, that is `nobody`.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '../../app/system/package';
import { Sandbox } from '../support/sandbox';

export const isRoot = process.getuid!() === 0;
const AS_USER = isRoot ? ['setpriv', '--reuid=nobody', '--regid=nogroup', '--clear-groups'] : ['env'];

/** A folder outside the checkout that everyone can read, with a space in its name. */
export function publicFolder() {
  chmodSync(tmpdir(), 0o755);
  const folder = mkdtempSync(join(tmpdir(), 'installed '));
  chmodSync(folder, 0o755);
  return folder;
}

/** Runs a program as whoever runs the tests, with their own package caches and none of npm's or the runner's state. */
export async function asBuilder(program: string, args: string[], { cwd = packageRoot, env = {} } = {}) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|ELECTRON_RUN|NODE_ENV)/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(own), HOME: userInfo().homedir, ...env }, maxBuffer: 1 << 26 };
  return promisify(execFile)(program, args, options);
}

/** Stands in for a download site; `env` sends Electron's installer there. By default it has nothing. */
export async function startMirror(answer: RequestListener = (_request, response) => response.writeHead(404).end()) {
  const requests: string[] = [];
  const server = createServer(answer).on('request', ({ url }) => requests.push(url!));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, env: { ELECTRON_MIRROR: url }, requests, close: () => server.close() };
}

export class User {
  private constructor(readonly sandbox: Sandbox) {}

  /** `folders` go on PATH. There is no Node on it unless `node` is set. */
  static async create(folders: string[], { node = false, env = {} } = {}) {
    chmodSync(tmpdir(), 0o755);
    const certificates = Object.entries(process.env).filter(([name]) => /_PROXY$|CERT|REGISTRY$/i.test(name));
    const sandbox = await Sandbox.create({
      ...Object.fromEntries(certificates),
      ELECTRON_OVERRIDE_DIST_PATH: '',
      ...env,
    });
    sandbox.env.PATH = [sandbox.bin, ...folders].join(':');
    sandbox.provide(AS_USER[0]!);
    if (!node) rmSync(join(sandbox.bin, 'node'));
    // The terminals run as root, and would make these theirs.
    for (const folder of ['.cache', '.config']) mkdirSync(join(sandbox.root, folder));
    if (isRoot) execFileSync('chown', ['-hR', 'nobody:nogroup', sandbox.root]);
    return new User(sandbox);
  }

  /** The command line that runs a program as this user. */
  command(...line: string[]) {
    return [...AS_USER, ...line];
  }

  run(line: string[], options?: Parameters<Sandbox['run']>[2]) {
    const [program, ...args] = this.command(...line);
    return this.sandbox.run(program!, args, options);
  }

  /** Runs the `claude-utils` on PATH, and throws if it fails. */
  async cli(args: string[], options?: Parameters<Sandbox['run']>[2]) {
    const result = await this.run(['claude-utils', ...args], options);
    if (result.code !== 0) throw new Error(`claude-utils ${args.join(' ')} gave ${result.code}: ${result.stderr}`);
    return result;
  }

  async close() {
    await this.run(['claude-utils', 'stop']);
    await this.sandbox.close();
  }
}
