// Times one of our paths beside its peer or floor, and prints the row.

export interface Row {
  path: string;
  beside: string;
  /** The most that our median may be, as a multiple of the other's. */
  target: number;
  rounds?: number;
  warmUps?: number;
  /** Each does one round on fresh input. It is timed whole, unless it returns its own figure. */
  ours(round: number): Promise<number | void>;
  theirs(round: number): Promise<number | void>;
  unit?: string;
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

const figure = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

async function timed(run: Row['ours'], round: number) {
  const start = performance.now();
  return (await run(round)) ?? performance.now() - start;
}

/** A miss is printed, not failed: timings are for reading. */
export function report(row: Pick<Row, 'path' | 'beside' | 'target' | 'unit'>, ours: number[], theirs: number[]) {
  const { path, beside, target, unit = 'ms' } = row;
  const [median, otherMedian] = [quantile(ours, 0.5), quantile(theirs, 0.5)];
  const cell = (values: number[]) =>
    `${figure(quantile(values, 0.5))} ${unit}${values.length > 1 ? ` (p99 ${figure(quantile(values, 0.99))})` : ''}`;
  const ratio = median / otherMedian;
  const verdict = `${target}x${ratio <= target ? '' : ', missed'}`;
  console.log(`| ${path} | ${cell(ours)} | ${beside} | ${cell(theirs)} | ${ratio.toFixed(2)}x | ${verdict} |`);
  return { median, otherMedian, ratio };
}

/** The two take turns, so that a slow spell of the machine falls on both. */
export async function compare(row: Row) {
  const { rounds = 30, warmUps = 3 } = row;
  const [ours, theirs]: number[][] = [[], []];
  for (let round = 0; round < warmUps + rounds; round++) {
    const pair = [await timed(row.ours, round), await timed(row.theirs, round)];
    if (round >= warmUps) [ours, theirs].forEach((values, side) => values.push(pair[side]));
  }
  return report(row, ours, theirs);
}
