// Which parts of a text the model reads. It is too slow for all of a log, whose lines mostly repeat a few forms.
import { endingAt } from '../rule';
import { hash } from '../words/word-set';

/** From a cue, back and on to the line's ends. A long line is cut between words, or between JSON's records. */
const leadAt = endingAt(/(?<![^\s,]).{0,200}/);
const REST = /.{0,300}?(?:\},|$)|.{300}[^\s,]*/my;

export interface Stretch {
  start: number;
  end: number;
  /** The same for stretches with the same cue and signs, and the same kinds of word between them. */
  form: number;
}

const [SMALL, CAPITAL, DIGIT] = [1, 2, 4];
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z]/.test(character) ? SMALL : /[A-Z]/.test(character) ? CAPITAL : /\d/.test(character) ? DIGIT : 0;
});

function formOf(text: string, start: number, end: number, cue: number): number {
  let [form, kinds, length] = [cue, 0, 0];
  for (let index = start; index <= end; index++) {
    const code = index < end ? text.charCodeAt(index) : 0;
    const kind = KINDS[code] ?? SMALL;
    if (kind) [kinds, length] = [kinds | kind, length + 1];
    else {
      // A length counts roughly, and only where letters and digits mix.
      const size = kinds > DIGIT ? Math.clz32(length) : 0;
      form = Math.imul(form ^ (code | (kinds << 8) | (size << 12)), 0x01000193);
      kinds = length = 0;
    }
  }
  return form;
}

/** The stretches around each match of `cue`, which is global. */
export function* stretchesWith(cue: RegExp, text: string): Generator<Stretch> {
  for (let end = 0, match; (cue.lastIndex = end) < text.length && (match = cue.exec(text));) {
    const lead = leadAt(text, match.index)?.[1];
    const start = Math.max(end, match.index - (lead?.length ?? 0));
    REST.lastIndex = match.index + 1;
    REST.test(text);
    end = REST.lastIndex;
    // So far into a word, a cue is chance in some data.
    if (lead !== undefined) yield { start, end, form: formOf(text, start, end, hash(match[0])) };
  }
}
