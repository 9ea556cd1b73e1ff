// Times one of our paths beside its peer or floor, and prints the row.
import { on } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

export interface Row {
  path: string;
  beside: string;
  /** The most that our median may be, as a multiple of the other's. */
  target?: number;
  /** The same for the 99th percentile. */
  p99Target?: number;
  rounds?: number;
  warmUps?: number;
  /** Each does one round on fresh input. It is timed whole, unless it returns its own figure. */
  ours(round: number): Promise<number | void>;
  theirs(round: number): Promise<number | void>;
  unit?: string;
}

/** BENCH_ROUNDS=2 caps every row, to try the benchmark itself. */
const MAX_ROUNDS = Number(process.env.BENCH_ROUNDS) || Infinity;

/** By nearest rank, so the p99 of under 100 values is the worst of them. */
export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const figure = (value: number) => (value >= 99.95 ? value.toFixed(0) : value.toPrecision(3));

export const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);

export const verdict = (target: string, met: boolean) => (met ? target : `${target}, missed`);

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Returns a way to wait for the next line. */
export function linesOf(stream: Readable) {
  const lines = on(createInterface({ input: stream }), 'line', { close: ['close'] });
  return async (): Promise<string> => {
    const { value, done } = await lines.next();
    if (done) throw new Error('The program ended before it had answered.');
    return value[0];
  };
}

/** A miss is printed, not failed: timings are for reading. */
export function report(row: Omit<Row, 'ours' | 'theirs'>, ours: number[], theirs: number[]) {
  const { path, beside, target, p99Target, unit = 'ms' } = row;
  const cell = (values: number[]) =>
    `${figure(quantile(values, 0.5))} ${unit}${values.length > 1 ? ` (${figure(quantile(values, 0.99))})` : ''}`;
  const [ratio, p99Ratio] = [0.5, 0.99].map((share) => quantile(ours, share) / quantile(theirs, share));
  const ratios = `${ratio.toFixed(2)}x${p99Target ? ` (${p99Ratio.toFixed(2)}x)` : ''}`;
  const targets = `${target}x${p99Target ? ` (${p99Target}x)` : ''}`;
  const met = ratio <= target! && (!p99Target || p99Ratio <= p99Target);
  printRow(path, cell(ours), beside, cell(theirs), ratios, target ? verdict(targets, met) : '');
}

/** The two take turns, so that a slow spell of the machine falls on both. */
export async function compare(row: Row) {
  const { rounds = 30, warmUps = 3 } = row;
  const [ours, theirs]: number[][] = [[], []];
  const measure = async (run: Row['ours'], round: number) => {
    const start = performance.now();
    return (await run(round)) ?? performance.now() - start;
  };
  for (let round = 0; round < warmUps + Math.min(rounds, MAX_ROUNDS); round++) {
    const pair = [await measure(row.ours, round), await measure(row.theirs, round)];
    if (round >= warmUps) [ours, theirs].forEach((values, side) => values.push(pair[side]));
  }
  report(row, ours, theirs);
}
