// Gradient descent for the network, with Adagrad's step for each row.
import { oddsOf, voteOf, WIDTH } from '../../../app/privacy/secrets/learned/network';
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

export function fit(examples: Example[]) {
  const vocabulary = vocabularyOf(examples);
  const rowOf = new Map(vocabulary.map((feature, row) => [feature, row]));
  const known = examples.map(({ features }) => [...features].flatMap((feature) => rowOf.get(feature) ?? []));
  const weights = Float32Array.from({ length: ROWS * WIDTH }, () => (chance() - 0.5) * 0.02);
  const squares = new Float32Array(ROWS).fill(0.5);
  const hidden = new Float32Array(WIDTH);
  for (let steps = examples.length * ROUNDS, left = steps; left > 0; left--) {
    const index = between(0, examples.length - 1);
    const rows = known[index].filter(() => chance() > DROPOUT);
    const belief = 1 / (1 + Math.exp(-oddsOf(rows, weights, hidden)));
    const error = examples[index].weight * (Number(examples[index].isSecret) - belief);
    if (Math.abs(error) < 1e-3) continue;
    for (const row of rows) {
      const change = (RATE * (left / steps) * error) / Math.sqrt((squares[row] += error * error));
      for (let unit = 0; unit < WIDTH; unit++)
        if (hidden[unit] > 0) weights[row * WIDTH + unit] += change * voteOf(unit);
    }
  }
  return { vocabulary, weights: weights.map((weight) => weight * (1 - DROPOUT)) };
}
