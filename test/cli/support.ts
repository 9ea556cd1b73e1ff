import { readFileSync } from 'node:fs';
import { entryFile } from '../../app/system/package';
import type { Sandbox } from '../support/sandbox';

/** Assembled here, so that no file holds one. */
export const CREDENTIAL = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

const CLI = `node '${entryFile('cli')}'`;

/** Runs a bash line in which `cu` stands for claude-utils. */
export const shell = (sandbox: Sandbox, line: string) =>
  sandbox.run('bash', ['-o', 'pipefail', '-c', `cu() { ${CLI} "$@"; }; ${line}`]);

/** Runs claude-utils on a pseudo-terminal, with `typed` as its input. `stdout` is all that the terminal got. */
export const onTerminal = (sandbox: Sandbox, args: string, typed = '') =>
  sandbox.run('script', ['-qec', `${CLI} ${args}`, '/dev/null'], { input: typed });

export function isAlive(pid: number) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
