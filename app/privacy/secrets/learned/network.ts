// A neural network with one hidden layer. Each feature that it knows has a row of weights, and a value's rows are added up.
import { hash } from '../words/word-set';

export const WIDTH = 16;

/** The log odds of a secret. `hidden` gets the sum of the rows. */
export function oddsOf(rows: Iterable<number>, weights: ArrayLike<number>, hidden = new Float32Array(WIDTH)): number {
  hidden.fill(0);
  for (const row of rows)
    for (let unit = 0; unit < WIDTH; unit++) hidden[unit] = (hidden[unit] ?? 0) + (weights[row * WIDTH + unit] ?? 0);
  return hidden.reduce((sum, input, unit) => sum + Math.max(0, input) * voteOf(unit), 0);
}

/** Half of the units speak for a secret, and half against. */
export const voteOf = (unit: number): number => (unit % 2 ? -1 : 1);

/** As test/privacy/training writes it. */
export interface Trained {
  /** Each row's feature, as a hash of 4 bytes, in base64. */
  vocabulary: string;
  /** A byte each, in base64. */
  weights: string;
  /** What a weight of 1 stands for. */
  unit: number;
}

/** The log odds that a value with these features is a secret. */
export type Network = (features: string[]) => number;

export function networkOf(trained: Trained): Network {
  const weights = new Int8Array(Buffer.from(trained.weights, 'base64'));
  const vocabulary = new Int32Array(new Uint8Array(Buffer.from(trained.vocabulary, 'base64')).buffer);
  const rowOf = new Map(Array.from(vocabulary, (feature, row) => [feature, row]));
  return (features) => {
    const rows = features.map((feature) => rowOf.get(hash(feature) | 0)).filter((row) => row !== undefined);
    return oddsOf(rows, weights) * trained.unit;
  };
}
