import { readdirSync, readFileSync } from 'node:fs';

function read(path: string) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** A process and all below it. */
export function processTree(pid: number): number[] {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => [Number(name), Number(/\) \S (\d+)/.exec(read(`/proc/${name}/stat`))?.[1])]);
  const below = (root: number): number[] => [
    root,
    ...parents.filter(([, parent]) => parent === root).flatMap(([child]) => below(child)),
  ];
  return below(pid);
}

const sum = (pid: number, of: (pid: number) => number) =>
  processTree(pid).reduce((total, one) => total + (of(one) || 0), 0);

export const pssMegabytes = (pid: number) =>
  sum(pid, (one) => Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${one}/smaps_rollup`))?.[1])) / 1024;

/** Memory that is the process's alone, whatever else runs on the same binary. */
export const anonymousMegabytes = (pid: number) =>
  Number(/^RssAnon:\s+(\d+)/m.exec(read(`/proc/${pid}/status`))?.[1]) / 1024;

export const cpuMilliseconds = (pid: number) =>
  sum(pid, (one) =>
    readdirSync(`/proc/${one}/task`).reduce(
      (total, task) => total + parseInt(read(`/proc/${one}/task/${task}/schedstat`)),
      0,
    ),
  ) / 1e6;
