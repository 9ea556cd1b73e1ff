// What the network in password-model.json sees of a word. test/privacy/training/lone-passwords.ts trains it on the same.
import { valueFeatures } from '../learned/value-features';

const runsOf = (tag: string, text: string, length: number) =>
  Array.from({ length: text.length - length + 1 }, (_, index) => `${tag} ${text.slice(index, index + length)}`);

/** With nothing around it, its spelling has to tell a password that can be spoken from a name. */
export function featuresOf(word: string): string[] {
  const head = word.slice(0, 32);
  const shape = head
    .replace(/[a-z]/g, 'a')
    .replace(/[A-Z]/g, 'A')
    .replace(/\d/g, '0')
    .replace(/[^\w./-]/g, '#');
  return valueFeatures(word).concat(
    runsOf('pair', ` ${head.replace(/\d/g, '0')} `, 2),
    runsOf('three', ` ${head.toLowerCase().replace(/[^a-z]/g, '#')} `, 3),
    runsOf('shape', ` ${shape} `, 4),
  );
}
