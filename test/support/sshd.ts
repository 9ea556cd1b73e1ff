// A real sshd on loopback, with keys, a home and a temporary folder of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { end, freePort, until, type Sandbox } from './sandbox';

const UID = 61234;

/**
 * As root, the remote user is another one, who exists only in the server's own mount namespace and can't read the
 * sandbox. Otherwise it is the developer, with their own login shell.
 */
export const hasSeparateUser = spawnSync('unshare', ['-m', 'setpriv', `--reuid=${UID}`, 'true']).status === 0;

function workingFolder(pid: string) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

export interface SshdOptions {
  /** The login shell. Needs the separate user. */
  shell?: string;
  /** More lines for sshd_config. */
  config?: string;
  env?: Record<string, string>;
}

export class Sshd {
  /** Not in the sandbox, which the remote user can't enter. */
  readonly root = mkdtempSync('/tmp/sshd-');
  readonly home = join(this.root, 'home');
  /** With a space, as a remote path may have. */
  readonly tmp = join(this.root, 'temp files');
  readonly user = hasSeparateUser ? 'remote' : userInfo().username;
  #log = '';
  #stop = async () => {};

  private constructor(
    private readonly sandbox: Sandbox,
    readonly port: number,
  ) {}

  static async start(sandbox: Sandbox, options: SshdOptions = {}) {
    const sshd = new Sshd(sandbox, await freePort());
    await sshd.#start(options);
    return sshd;
  }

  /** `-F FILE`, in which this server is the host `devbox`. `extra` lines come first, so they win. */
  clientOptions(extra = '') {
    const file = join(mkdtempSync(join(this.sandbox.root, 'ssh-')), 'config');
    writeFileSync(
      file,
      `${extra}
      Host *
      HostName 127.0.0.1
      Port ${this.port}
      User ${this.user}
      IdentityFile ${this.#clientKey}
      IdentitiesOnly yes
      IdentityAgent none
      UserKnownHostsFile ${join(this.root, 'known_hosts')}
      StrictHostKeyChecking yes
      `,
    );
    return ['-F', file];
  }

  get logins() {
    return this.#log.match(/Accepted publickey/g)?.length ?? 0;
  }

  /** Everything that has been uploaded, finished or not. */
  files() {
    const paths = readdirSync(this.tmp, { recursive: true, encoding: 'utf8' }).map((name) => join(this.tmp, name));
    return paths.filter((path) => path.includes('claude-utils') && statSync(path, { throwIfNoEntry: false })?.isFile());
  }

  /** Gives the remote user whatever the test has put in their home. */
  handOver() {
    if (hasSeparateUser) execFileSync('chown', ['-R', `${UID}:${UID}`, this.root]);
  }

  /** End the sessions first. Their programs may write to the home as they exit, so it waits for them. */
  async close() {
    await this.#stop();
    await until(() => !readdirSync('/proc').some((pid) => workingFolder(pid)?.startsWith(this.root)));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  get #clientKey() {
    return join(this.sandbox.root, `key-${this.port}`);
  }

  async #start({ shell = '/bin/sh', config = '', env = {} }: SshdOptions) {
    const file = (name: string) => join(this.root, name);
    this.sandbox.provide('ssh');
    chmodSync(this.root, 0o755);
    for (const folder of [this.home, this.tmp]) mkdirSync(folder);
    for (const key of [file('host-key'), this.#clientKey]) {
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    }
    writeFileSync(file('authorized_keys'), readFileSync(`${this.#clientKey}.pub`));
    writeFileSync(file('known_hosts'), `* ${readFileSync(file('host-key.pub'))}`);
    const variables = { HOME: this.home, TMPDIR: this.tmp, TMUX_TMPDIR: this.home, LANG: 'C.UTF-8', ...env };
    writeFileSync(
      file('sshd_config'),
      `${config}
      ListenAddress 127.0.0.1:${this.port}
      HostKey ${file('host-key')}
      AuthorizedKeysFile ${file('authorized_keys')}
      PidFile none
      StrictModes no
      PasswordAuthentication no
      KbdInteractiveAuthentication no
      PermitUserRC no
      PrintMotd no
      PrintLastLog no
      Subsystem sftp internal-sftp
      SetEnv ${Object.entries(variables)
        .map(([name, value]) => `"${name}=${value}"`)
        .join(' ')}
      `,
    );
    writeFileSync(file('passwd'), `root:*:0:0::/:/bin/false\n${this.user}:*:${UID}:${UID}::${this.home}:${shell}\n`);
    // With no group called tty, sshd has no need to give terminals away, which takes root.
    writeFileSync(file('group'), `${this.user}:*:${UID}:\n`);
    this.handOver();

    const sshd = ['/usr/sbin/sshd', '-D', '-e', '-f', file('sshd_config')];
    const asRemoteUser = `for f in passwd group; do mount --bind ${this.root}/$f /etc/$f; done; exec setpriv --reuid=${UID} --regid=${UID} --clear-groups "$@"`;
    const [program, ...args] = hasSeparateUser ? ['unshare', '-m', 'sh', '-c', asRemoteUser, 'sh', ...sshd] : sshd;
    if (!hasSeparateUser) console.warn('Not root: the remote user is this one, and can read the staging folder.');
    const server = this.sandbox.spawn(program!, args, {
      cwd: '/',
      env: { PATH: '/usr/bin:/bin' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    server.stderr!.on('data', (text) => (this.#log += text));
    this.#stop = () => end(server);
    await until(() => {
      if (server.exitCode !== null) throw new Error(`sshd exited: ${this.#log}`);
      return this.#log.includes('Server listening');
    });
  }
}
