/** A secret's place in a text. */
export interface Finding {
  label: string;
  start: number;
  end: number;
}

/**
 * To stay linear, a pattern either fails within a fixed distance or consumes all that it looked at;
 * `accept` then judges the match.
 */
export interface Rule {
  label: string;
  /** Global. The secret is the group of that name, which needs the `d` flag, or else the whole match. */
  pattern: RegExp;
  accept(secret: string, groups: Partial<Record<string, string>>, match: RegExpExecArray): boolean;
}

export function applyRule({ label, pattern, accept }: Rule, text: string): Finding[] {
  const findings: Finding[] = [];
  // Unlike matchAll, exec does not copy the pattern, which would cost more than the scan of a short text.
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    const [start, end] = match.indices?.groups?.secret ?? [match.index, pattern.lastIndex];
    if (accept(text.slice(start, end), match.groups ?? {}, match)) findings.push({ label, start, end });
  }
  return findings;
}
