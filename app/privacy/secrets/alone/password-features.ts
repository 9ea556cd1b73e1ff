// What the model in password-model.json sees of a word. test/privacy/training/lone-passwords.ts trains it on the same.
import { hash } from '../words/word-set';

export const WEIGHT_COUNT = 16_384;

const runsOf = (text: string, length: number) =>
  Array.from({ length: text.length - length + 1 }, (_, index) => text.slice(index, index + length));

/** Places among the weights: for the word's spelling, its changes of case and kind, and its length. */
export function featuresOf(word: string): number[] {
  const spelling = ` ${word.toLowerCase().replace(/\d/g, '0')} `;
  const shape = ` ${word
    .replace(/[a-z]/g, 'a')
    .replace(/[A-Z]/g, 'A')
    .replace(/\d/g, '0')
    .replace(/[^\w./-]/g, '#')} `;
  const kinds = [...new Set(shape)].sort().join('');
  return [
    ...runsOf(spelling, 2),
    ...runsOf(spelling.replace(/[^a-z0 ]/g, '#'), 3),
    ...runsOf(shape, 4).map((run) => `shape ${run}`),
    ...runsOf(word.replace(/[^A-Za-z]/g, '#'), 2).map((run) => `case ${run}`),
    `kinds ${kinds}`,
    `length ${Math.min(word.length, 33)}`,
    `both ${kinds} ${Math.min(word.length, 13)}`,
  ].map((feature) => hash(feature) % WEIGHT_COUNT);
}
