// Sets a damaged database aside and carries over what can be read. A marker file lets that resume after a kill.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Shelf } from './shelf';

const markerOf = (path: string) => `${path}.recovering`;

export function setAside(path: string, reason: string): void {
  // If a recovery is under way, the file that it reads from is the one that matters.
  const name = `history.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}.db`;
  if (!existsSync(markerOf(path))) writeFileSync(markerOf(path), `${name}\n${reason}`, { mode: 0o600, flush: true });
  for (const suffix of ['-wal', '']) {
    if (existsSync(path + suffix)) renameSync(path + suffix, join(dirname(path), name + suffix));
  }
  rmSync(`${path}-shm`, { force: true });
}

/** Fills `disk` from the file that was set aside, if one waits, and returns what to tell the user. */
export async function finishRecovery(path: string, disk: Shelf, memory: Shelf): Promise<string | undefined> {
  if (!existsSync(markerOf(path))) return undefined;
  const [name = '', reason] = readFileSync(markerOf(path), 'utf8').split('\n');
  const damaged = join(dirname(path), name);
  let message: string | undefined;
  if (name && existsSync(damaged)) {
    const { salvage } = await import('./salvage');
    await salvage(damaged, disk, memory);
    message =
      `The history was damaged (${reason}). ${disk.state.items} clips could be read and were carried over. ` +
      `The damaged file is kept as ${damaged}; delete it when you no longer need it.`;
  }
  rmSync(markerOf(path));
  return message;
}
