// Gradient descent for the network, with Adagrad's step for each row.
import { oddsOf, voteOf, WIDTH, type Trained } from '../../../app/privacy/secrets/learned/network';
import type { Example } from './examples';
import { between, chance } from './values';

const ROWS = 16_000;
const ROUNDS = 14;
const RATE = 0.08;
/** So that no one feature decides. */
const DROPOUT = 0.2;

/** The commonest features. Secrets are far fewer, so theirs count for more. */
function vocabularyOf(examples: Example[]): number[] {
  const counts = new Map<number, number>();
  for (const { features, isSecret, weight } of examples)
    for (const feature of features) counts.set(feature, (counts.get(feature) ?? 0) + weight * (isSecret ? 8 : 1));
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, ROWS)
    .map(([feature]) => feature);
}

export function fit(examples: Example[]): Trained {
  const vocabulary = vocabularyOf(examples);
  const rowOf = new Map(vocabulary.map((feature, row) => [feature, row]));
  const known = examples.map(({ features }) =>
    Uint16Array.from([...features].map((feature) => rowOf.get(feature)).filter((row) => row !== undefined)),
  );
  const weights = Float32Array.from({ length: ROWS * WIDTH }, () => (chance() - 0.5) * 0.02);
  const squares = new Float32Array(ROWS).fill(0.5);
  const hidden = new Float32Array(WIDTH);
  for (let steps = examples.length * ROUNDS, left = steps; left > 0; left--) {
    const index = between(0, examples.length - 1);
    const rows: number[] = [];
    for (const row of known[index]) if (chance() > DROPOUT) rows.push(row);
    const belief = 1 / (1 + Math.exp(-oddsOf(rows, weights, hidden)));
    const error = examples[index].weight * (Number(examples[index].isSecret) - belief);
    if (Math.abs(error) < 1e-3) continue;
    for (const row of rows) {
      const change = (RATE * (left / steps) * error) / Math.sqrt((squares[row] += error * error));
      for (let unit = 0; unit < WIDTH; unit++)
        if (hidden[unit] > 0) weights[row * WIDTH + unit] += change * voteOf(unit);
    }
  }
  const step = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 127;
  return {
    unit: step * (1 - DROPOUT),
    vocabulary: Buffer.from(Uint32Array.from(vocabulary).buffer).toString('base64'),
    weights: Buffer.from(Int8Array.from(weights, (weight) => Math.round(weight / step))).toString('base64'),
  };
}
