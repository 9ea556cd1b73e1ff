// The trained network. test/privacy/training/train.ts makes its file.
import { hash } from '../words/word-set';
import trained from './model.json';
import { oddsOf } from './network';

const weights = new Int8Array(Buffer.from(trained.weights, 'base64'));
const vocabulary = new Int32Array(new Uint8Array(Buffer.from(trained.vocabulary, 'base64')).buffer);
const rowOf = new Map(Array.from(vocabulary, (feature, row) => [feature, row]));

/** The log odds that a value with these features is a secret. */
export function oddsOfSecret(features: string[]): number {
  const rows = features.map((feature) => rowOf.get(hash(feature) | 0)).filter((row) => row !== undefined);
  return oddsOf(rows, weights) * trained.unit;
}
