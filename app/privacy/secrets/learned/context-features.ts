// What the model sees of the text around a value.
import { isCommonInCode, isOrdinaryWord } from '../words/ordinary-words';
import type { Candidate } from './candidates';
import { topicsOf } from './topics';

const REACH = 160;
/** A word, a number, or letters and digits that are mixed as in an id. */
const TERM = /(?=[a-z]{0,3}\d+[a-z]{1,4}\d)[a-z\d]+|[a-z]+|\d+|[^\0-\x7f§]{1,2}/g;

const spaced = (text: string) => text.replace(/(?<=[a-z]{2})(?=[A-Z][a-z]|ID)|_/g, ' ').toLowerCase();
const termsOf = (text: string): string[] =>
  text.match(TERM)?.map((term) => (/^\d+$/.test(term) ? '0' : /\d/.test(term) ? 'x0' : term)) ?? [];
const squeezed = (signs = '') => signs.replace(/(\s|[^ -~])\1+/g, '$1');
const tagged = (tag: string, items: string[]) => [...new Set(items)].map((item) => `${tag} ${item}`);

export function contextFeatures(text: string, { start, end }: Candidate): string[] {
  const earlier = text.slice(Math.max(0, start - 2 * REACH), start);
  const lineStart = earlier.lastIndexOf('\n') + 1;
  const before = earlier.slice(lineStart).trimStart().slice(-REACH);
  const [after = '', below = ''] = text.slice(end, end + REACH / 2).split(/\r?\n/);
  const [lead, rest] = [spaced(before), spaced(after)];
  const above = spaced(earlier.slice(0, lineStart).trimEnd().split('\n').slice(-3).join('\n'));
  const lineAbove = above.slice(above.lastIndexOf('\n') + 1);
  const terms = termsOf(lead);
  const [last = '', second = '', third = ''] = terms.slice(-3).reverse();
  const joint = squeezed(/[^A-Za-z\d]{0,12}$/.exec(before)?.[0]).slice(-4);
  const closing = squeezed(/^[^A-Za-z\d]{0,12}/.exec(after)?.[0]).slice(0, 3);
  const name = /[\w.-]{0,40}[^\w]{0,8}$/.exec(before.slice(-48))?.[0] ?? '';
  const isAlone = !before && !after.trim() && !above && !below;
  return [
    `joint ${joint}`,
    `closing ${closing}`,
    `between ${before.slice(-1)} ${after.slice(0, 1)}`,
    `last ${last}`,
    `last joint ${last} ${joint}`,
    `last kind ${isOrdinaryWord(last) || Math.min(last.length, 5)} ${joint.trim().slice(-2)}`,
    `last end ${last.slice(-3)}`,
    `last use ${isCommonInCode(last)} ${isOrdinaryWord(last)} ${Math.min(terms.length, 3)} ${joint.includes('=')}`,
    `name ${name
      .replace(/[a-z]+/g, 'a')
      .replace(/[A-Z]+/g, 'A')
      .replace(/\d+/g, '0')
      .replace(/ +/g, ' ')
      .slice(-7)}`,
    `second ${second}`,
    `third ${third}`,
    `first ${terms[0]}`,
    `opening ${/^[^\w\s]{0,2}/.exec(before)?.[0]}`,
    `next ${termsOf(rest)[0]}`,
    `words ${Math.min(before.split(/\s+/).length, 7)} ${Math.min(after.split(/\s+/).length, 4)}`,
    `lines ${Number(above !== '')} ${Number(below !== '')} ${isAlone}`,
    `above ends ${lineAbove.slice(-1).replace(/\w/, 'a')} ${terms.length === 0}`,
    ...tagged('before', terms.slice(-12)),
    ...tagged(
      'before signs',
      before.match(/:\/\/|\d\d:\d\d|[(<{?&|@]| -/g)?.map((signs) => signs.replace(/\d/g, '0')) ?? [],
    ),
    ...tagged('after', termsOf(rest).slice(0, 6)),
    ...tagged('above', termsOf(lineAbove).slice(-8)),
    ...tagged('last topic', topicsOf(last)),
    ...tagged('second topic', topicsOf(second)),
    ...tagged('next topic', topicsOf(termsOf(rest)[0] ?? '')),
    ...tagged('name topic', topicsOf(spaced(name))),
    ...tagged('before topic', topicsOf(lead)),
    ...tagged('after topic', topicsOf(rest)),
    ...tagged('line above topic', topicsOf(lineAbove)),
    ...tagged('above topic', topicsOf(above)),
    ...tagged('below topic', topicsOf(spaced(below))),
  ];
}
