import type { Finding } from './rule';
export interface Masked {
  text: string;
  count: number;
}
const TOKEN = /\b(?:gh[pousr]_|sk-ant-|glpat-|npm_|xox[bp]-)[\w-]{20,200}|\bAKIA[A-Z0-9]{16}\b/g;
const find = (text: string): Finding[] =>
  [...text.matchAll(TOKEN)].map((match) => ({
    label: 'token',
    start: match.index,
    end: match.index + match[0].length,
  }));
export const containsSecret = async (text: string): Promise<boolean> => find(text).length > 0;
export const maskText = async (text: string): Promise<Masked> => ({
  text: text.replace(TOKEN, '[masked: token]'),
  count: find(text).length,
});
