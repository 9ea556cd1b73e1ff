import { encodedTextsIn } from './encoded-text';
import { longWords } from './long-words';
import { findRandomValue } from './random-values';
import { applyRule, moved, type Finding, type Rule, type Scan } from '../rule';
import { OWN_FORMATS, SECRETLINT_FORMATS } from './token-formats';
import { findUnlistedTokens } from './unlisted-tokens';
import { KEY_START, unmarkedKey } from './unmarked-keys';
import { HASH_OR_UUID, isFiller, NODE_ID } from '../values';

/** A token starts a word, or follows an escape such as `\n`, `\u003d` or `%20`. */
const atWordStart = (prefix: string) =>
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|\\u00[\da-fA-F]{2}|%[\da-fA-F]{2}))(?:${prefix})`;

/** Built from every format's own prefix, so nothing that a format would match is passed over. */
const CANDIDATE = new RegExp(
  atWordStart([...OWN_FORMATS, ...SECRETLINT_FORMATS].map(({ prefix }) => prefix).join('|')) +
    String.raw`[\w+/=.~@-]{12}[\w+/=.~@%-]*`,
  'g',
);

const ownRules = OWN_FORMATS.map(({ label, prefix, body, accept }): Rule => ({
  label,
  pattern: new RegExp(atWordStart(prefix) + body, 'g'),
  accept: (token) => !isFiller(token) && (accept?.(token) ?? true),
}));
const secretlintRules = SECRETLINT_FORMATS.map((format) => ({ ...format, gate: new RegExp(format.prefix) }));
let secretlint: typeof import('./secretlint') | undefined;

/** secretlint is loaded only once a text holds one of its prefixes. */
async function findInCandidate(word: string): Promise<Finding[]> {
  const findings = ownRules.flatMap((rule) => applyRule(rule, word));
  for (const { rule, label, gate } of secretlintRules) {
    if (!gate.test(word)) continue;
    secretlint ??= await import('./secretlint');
    for (const [start, end] of secretlint.runSecretlint(rule, word)) {
      if (!isFiller(word.slice(start, end))) findings.push({ label, start, end });
    }
  }
  return findings;
}

export async function findTokens(text: string, { holdsSecret }: Scan): Promise<Finding[]> {
  const findings: Finding[] = [];
  let mayHoldKey = false;
  for (const [wordStart, wordEnd] of longWords(text)) {
    const word = text.slice(wordStart, wordEnd);
    // Braintree's token ends in hex after a `$`.
    if (HASH_OR_UUID.test(word) && text.charAt(wordStart - 1) !== '$') {
      findings.push(...findRandomValue(text, wordStart, word));
      continue;
    }
    mayHoldKey ||= word.length > 40 && KEY_START.test(word);
    for (let match; (match = CANDIDATE.exec(word));) {
      const [offset, next] = [wordStart + match.index, CANDIDATE.lastIndex];
      // Another scan may use the pattern while this one waits.
      CANDIDATE.lastIndex = 0;
      for (const finding of moved(await findInCandidate(match[0]), offset)) findings.push(finding);
      CANDIDATE.lastIndex = next;
    }
    if (NODE_ID.test(word)) continue;
    for (const finding of findUnlistedTokens(text, wordStart, word)) findings.push(finding);
    findings.push(...findRandomValue(text, wordStart, word));
    for (const { start, end, text: plain } of encodedTextsIn(word)) {
      if (await holdsSecret(plain)) findings.push({ label: 'secret', start: wordStart + start, end: wordStart + end });
    }
  }
  return mayHoldKey ? applyRule(unmarkedKey, text).concat(findings) : findings;
}
