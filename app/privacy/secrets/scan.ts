import { CONTEXT_RULES } from './context-rules';
import { placeInMarkup, withoutMarkup } from './markup';
import { findPrivateKeys } from './private-keys';
import { applyRule, type Finding } from './rule';
import { findTokens } from './tokens';

export interface Masked {
  text: string;
  count: number;
}

/** In order and apart. Of findings that start together, the one that was listed first gives the label. */
function merge(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else merged.push(finding);
  }
  return merged;
}

const findAsWritten = async (text: string): Promise<Finding[]> =>
  findPrivateKeys(text).concat(await findTokens(text), ...CONTEXT_RULES.map((rule) => applyRule(rule, text)));

export async function findSecrets(text: string): Promise<Finding[]> {
  const written = await findAsWritten(text);
  const shown = withoutMarkup(text);
  if (shown === text) return merge(written);
  return merge(written.concat(placeInMarkup(text, merge(await findAsWritten(shown)))));
}

/** UTF-16 that was read as UTF-8 has a NUL after each letter, and a terminal shows it as if it had none. */
const narrowed = (text: string) =>
  text.includes('\0') && /(?:\0[^\0]){8}/.test(text) ? text.replaceAll('\0', '') : undefined;

export async function containsSecret(text: string): Promise<boolean> {
  if ((await findSecrets(text)).length > 0) return true;
  const narrow = narrowed(text);
  return narrow !== undefined && containsSecret(narrow);
}

export async function maskText(text: string): Promise<Masked> {
  const masked = await maskAsWritten(text);
  const narrow = narrowed(masked.text);
  const more = narrow === undefined ? undefined : await maskAsWritten(narrow);
  return more?.count ? { text: more.text, count: masked.count + more.count } : masked;
}

async function maskAsWritten(text: string): Promise<Masked> {
  const findings = await findSecrets(text);
  const pieces = findings.map(
    ({ label, start }, index) => `${text.slice(findings[index - 1]?.end ?? 0, start)}[masked: ${label}]`,
  );
  return { text: pieces.join('') + text.slice(findings.at(-1)?.end ?? 0), count: findings.length };
}
