// A password may have any sign, so what is joined to a part of one and says nothing belongs to it.
import { endingAt, type Finding } from '../rule';
import { lacksWords } from '../words/ordinary-words';
import type { Candidate } from './candidates';

const leftAt = endingAt(/[!-~]{0,128}/);
/** A quote that opens a string, and all before it. */
const OPENING = /^(?:.*[([{=:,>])?["'`]/;
/** Up to a quote that closes a string, a tag, or the host that ends an address. */
const RIGHT = /(?!@[\w.-]+(?![!-~]))(?:(?!["'`](?:[\s,;)\]}>/]|$)|<\/)[!-~\p{Sc}]){0,128}(?<![.,;])/uy;

/** A setting's name, which stays. */
const NAME = /^(?:[a-z_.-]{3,}|[A-Z_]{3,})[=:](?=.{6})/;

const isJumbled = (rest: string) => /[A-Za-z]/.test(rest) && lacksWords(rest);

export function wholeOf(text: string, { value, start: from, end }: Candidate): Finding {
  const start = from + (NAME.exec(value)?.[0].length ?? 0);
  const left = (leftAt(text, start)?.[1] ?? '').replace(OPENING, '');
  RIGHT.lastIndex = end;
  const right = RIGHT.exec(text)?.[0] ?? '';
  const takesLeft = /\W./.test(left) && !/\w[=:>]$/.test(left) && isJumbled(left);
  return {
    label: 'secret',
    start: takesLeft ? start - left.length : start,
    end: isJumbled(right) ? end + right.length : end,
  };
}
