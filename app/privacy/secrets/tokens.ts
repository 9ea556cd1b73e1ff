import { applyRule, type Finding, type Rule } from './rule';
import { OWN_FORMATS, SECRETLINT_FORMATS } from './token-formats';
import { isFiller } from './values';

/** A token starts a word, or follows an escape such as `\n`, `\u003d` or `%20`. */
const atWordStart = (prefix: string) =>
  String.raw`(?:${prefix})(?<=(?:^|[^A-Za-z\d]|\\[nrt]|\\u00[\da-fA-F]{2}|%[\da-fA-F]{2})(?:${prefix}))`;

/** Built from every format's own prefix, so nothing that a format would match is passed over. */
const CANDIDATE = new RegExp(
  `(?:${[...OWN_FORMATS, ...SECRETLINT_FORMATS].map(({ prefix }) => atWordStart(prefix)).join('|')})` +
    String.raw`[\w+/=.-]{12}[\w+/=.-]*`,
  'g',
);

const ownRules = OWN_FORMATS.map(({ label, prefix, body, accept }): Rule => ({
  label,
  pattern: new RegExp(atWordStart(prefix) + body, 'g'),
  accept: (token) => !isFiller(token) && (accept?.(token) ?? true),
}));
const secretlintRules = SECRETLINT_FORMATS.map((format) => ({ ...format, gate: new RegExp(format.prefix) }));

/** secretlint is loaded only once a text holds one of its prefixes. */
export async function findTokens(text: string): Promise<Finding[]> {
  if (text.search(CANDIDATE) < 0) return [];
  const findings: Finding[] = [];
  let secretlint: typeof import('./secretlint') | undefined;
  for (const { 0: word, index } of text.matchAll(CANDIDATE)) {
    const add = (label: string, start: number, end: number) =>
      findings.push({ label, start: index + start, end: index + end });
    for (const rule of ownRules) for (const { label, start, end } of applyRule(rule, word)) add(label, start, end);
    for (const { rule, label, gate } of secretlintRules) {
      if (!gate.test(word)) continue;
      secretlint ??= await import('./secretlint');
      for (const [start, end] of secretlint.runSecretlint(rule, word)) {
        if (!isFiller(word.slice(start, end))) add(label, start, end);
      }
    }
  }
  return findings;
}
