import { KiB } from '../../system/limits';
import { maskOf, MASKS } from '../mask';
import { outsideEmbeddedFiles } from './embedded-files';
import { COLOURS, placeInMarkup, stretchesWithMarkup, withoutMarkup } from './markup';
import { findPairedIds } from './places/paired-ids';
import { findOwnToken } from './tokens/own-token';
import { moved, occurrencesOf, type Finding, type Scan } from './rule';

export interface Masked {
  text: string;
  count: number;
}

/** In order and apart. Of findings that start together, the one that was listed first gives the label. */
export function merge(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else merged.push(finding);
  }
  return merged;
}

/** In longer text, looking for a sign of some rules would cost as much as they do. */
const SHORT_LENGTH = 4096;

type Finder = (text: string, scan: Scan) => Finding[] | Promise<Finding[]>;

/** Rules that are loaded at the first text with a `sign` of them. */
function loadedOn(sign: RegExp, load: () => Promise<Finder>): Finder {
  let loading: Promise<Finder> | undefined;
  return async (text, scan) =>
    text.length > SHORT_LENGTH || sign.test(text) ? (await (loading ??= load()))(text, scan) : [];
}

/** The more specific first, since it gives the label. */
const FINDERS: Finder[] = [
  findOwnToken,
  loadedOn(/PRIVATE KEY|Private-Lines/, async () => (await import('./tokens/private-keys')).findPrivateKeys),
  loadedOn(/[\w+/=.~@\\%-]{20}/, async () => (await import('./tokens/tokens')).findTokens),
  loadedOn(/:/, async () => (await import('./places/addresses')).findInAddresses),
  loadedOn(/\W/, async () => (await import('./places/places')).findByPlace),
];

/** One word that has a capital or a symbol or is very long, or the words of a passphrase. */
const findLonePassword = loadedOn(
  /^\s*(?:(?=\S{0,511}[A-Z!#$%&*?^])[!-~]{8,512}|[a-z\d]{28,128}|[a-z]{3,9}(?:[ .-][a-z]{3,9}){3,15})\s*$/,
  async () => (await import('./alone/lone-password')).findLonePassword,
);

const findPasswordsAfterAccounts = loadedOn(
  /\w@|(?:user|name|login):/i,
  async () => (await import('./alone/after-account')).findPasswordsAfterAccounts,
);

const findRecoveryPhrases = loadedOn(
  /(?:\b[a-z]{3,8}\b[\s\d.,:)]{1,12}){11}[a-z]{3}/i,
  async () => (await import('./alone/recovery-phrase')).findRecoveryPhrases,
);

async function findByRules(text: string, onOpenTable?: Scan['onOpenTable']): Promise<Finding[]> {
  let findings: Finding[] = [];
  for (const find of FINDERS) findings = findings.concat(await find(text, { holdsSecret, onOpenTable }));
  return findings;
}

const holdsSecret = async (text: string) => (await findByRules(text)).length > 0;

const replaced = (findings: Finding[], text: string, replacement: (finding: Finding) => string) =>
  findings
    .map((finding, index) => text.slice(findings[index - 1]?.end ?? 0, finding.start) + replacement(finding))
    .join('') + text.slice(findings.at(-1)?.end ?? 0);

/** A short text may also be a note, or a password and nothing else. */
export async function findBySyntax(text: string, onOpenTable?: Scan['onOpenTable']): Promise<Finding[]> {
  const findings = await findByRules(text, onOpenTable);
  if (text.length > SHORT_LENGTH) return findings;
  findings.push(...(await findPasswordsAfterAccounts(text, { holdsSecret })));
  // `NAME=value` keeps its name.
  if (findings.length > 0 && /[=:"'/,]/.test(text)) return findings;
  return findings.concat(await findLonePassword(text, { holdsSecret }));
}

/** No word has this sign, and the model knows it from its training. */
const STRUCK_OUT = '§';

/** The text with what was found, and any mask, struck out. */
export const struckOut = (text: string, findings: Finding[]): string =>
  replaced(findings, text, ({ start, end }) => STRUCK_OUT.repeat(end - start)).replace(MASKS, (mask) =>
    STRUCK_OUT.repeat(mask.length),
  );

/** Weighing every word would slow the scan of a log. Settings, notes and messages are far shorter than this. */
const WEIGHED_LENGTH = 256 * KiB;
let learned: typeof import('./learned/learned') | undefined;

async function findByWords(text: string): Promise<Finding[]> {
  const isLong = text.length > WEIGHED_LENGTH;
  const uncoloured = text.replace(COLOURS, (escape) => ' '.repeat(escape.length));
  const phrases = isLong ? [] : await findRecoveryPhrases(uncoloured, { holdsSecret });
  learned ??= await import('./learned/learned');
  return phrases.concat(await learned.findLearned(uncoloured, isLong));
}

/** What `find` finds where the text has markup, once that is taken out. */
async function findAsShown(text: string, find: (text: string) => Promise<Finding[]>): Promise<Finding[]> {
  const findings: Finding[][] = [];
  for (const [start, end] of stretchesWithMarkup(text)) {
    const written = text.slice(start, end);
    const shown = withoutMarkup(written);
    if (shown !== written) findings.push(moved(placeInMarkup(written, merge(await find(shown))), start));
  }
  return findings.flat();
}

/** Syntax tells best what a secret is and where it ends, so what it finds is hidden from what weighs words. */
export async function findSecrets(text: string, onOpenTable?: Scan['onOpenTable']): Promise<Finding[]> {
  const bySyntax = merge(await findBySyntax(text, onOpenTable)).concat(await findAsShown(text, findBySyntax));
  const known = merge(outsideEmbeddedFiles(text, bySyntax));
  const rest = struckOut(text, known);
  const byWords = [await findByWords(rest), text.length > WEIGHED_LENGTH ? [] : await findAsShown(rest, findByWords)];
  return merge(known.concat(outsideEmbeddedFiles(text, byWords.flat())));
}

/** UTF-16 that was read as UTF-8 has a NUL after each letter, and a terminal shows it as if it had none. */
export const narrowed = (text: string): string | undefined =>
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

/** Each costs a pass over the text. */
const MAX_REPEATED = 32;

/** A secret that is known in one place is as secret in any other. A short one without a digit may be an ordinary word too. */
function withRepeats(text: string, findings: Finding[]): Finding[] {
  const labels = new Map<string, string>();
  for (const { label, start, end } of findings) {
    const secret = text.slice(start, end);
    if (/^(?:(?=.*\d)(?=.*[a-z]).{8,2048}|\S{15,2048})$/i.test(secret.slice(0, 2049)) && labels.size < MAX_REPEATED)
      labels.set(secret, label);
  }
  return merge(findings.concat([...labels].flatMap(([secret, label]) => occurrencesOf(secret, label, text))));
}

/** What a mask covers, in order and apart. */
export async function findMasked(text: string): Promise<Finding[]> {
  const secrets = await findSecrets(text);
  return withRepeats(text, secrets.concat(secrets.flatMap((secret) => findPairedIds(text, secret))));
}

async function maskAsWritten(text: string): Promise<Masked> {
  const findings = await findMasked(text);
  return { text: replaced(findings, text, ({ label }) => maskOf(label)), count: findings.length };
}
