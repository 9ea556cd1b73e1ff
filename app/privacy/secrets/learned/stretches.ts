// Which parts of a text the model reads. It is too slow for all of a log, whose lines mostly repeat a few forms.
import { endingAt } from '../rule';
import { hash } from '../words/word-set';

const ANYTHING = /\S/g;
/** Fewer words than the topics have, since every line of a long text is searched for them. */
const CUE = /pass|pwd|secret|cred|token|auth|login|user|admin|root|bearer|socks|identify/gi;
/** A section, a comment over columns, or a label. The values are on the lines below it. */
const HEADING = /^\s*(?:\[\w+\]|#.*|[\w -]+:)\s*$/;
const ROWS_UNDER_HEADING = 16;
/** How far above a stretch its cues may be. */
const REACH = 100;

/** From a cue, back and on to the line's ends. A long line is cut between words, or between JSON's records. */
const leadAt = endingAt(/(?<![^\s,]).{0,200}/);
const REST = /.{0,300}?(?:\},|$)|.{300}[^\s,]*/my;

export interface Stretch {
  start: number;
  end: number;
  /** The same for stretches with the same cues and signs, and the same kinds of word between them. */
  form: number;
}

const [SMALL, CAPITAL, DIGIT] = [1, 2, 4];
const KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z]/.test(character) ? SMALL : /[A-Z]/.test(character) ? CAPITAL : /\d/.test(character) ? DIGIT : 0;
});

function formOf(text: string, start: number, end: number, cues: string[]): number {
  let form = hash(cues.join());
  let kinds = 0;
  let length = 0;
  for (let index = start; index <= end; index++) {
    const code = index < end ? text.charCodeAt(index) : 0;
    const kind = KINDS[code] ?? SMALL;
    kinds |= kind;
    if (kind) length++;
    else {
      // A length counts roughly, and only where letters and digits mix.
      const size = kinds > DIGIT ? Math.clz32(length) : 0;
      form = Math.imul(form ^ (code | (kinds << 8) | (size << 12)), 0x01000193);
      kinds = length = 0;
    }
  }
  return form;
}

/** All of the text, or only the lines that have a cue or are under a heading with one. */
export function* stretchesOf(text: string, onlyCued: boolean): Generator<Stretch> {
  for (let end = 0, rowsLeft = 0; ; rowsLeft--) {
    const sought = onlyCued && rowsLeft <= 0 ? CUE : ANYTHING;
    sought.lastIndex = end;
    const match = sought.exec(text);
    if (!match) return;
    const { index } = match;
    const lead = leadAt(text, index)?.[1];
    const start = Math.max(end, index - (lead?.length ?? 0));
    REST.lastIndex = index + 1;
    REST.test(text);
    end = REST.lastIndex;
    if (sought === CUE && HEADING.test(text.slice(start, end))) rowsLeft = ROWS_UNDER_HEADING + 1;
    // With no word's start in reach, the cue's letters are a part of base64 or the like.
    if (lead === undefined) continue;
    const cues = sought === CUE ? match : text.slice(Math.max(0, start - REACH), end).match(CUE);
    yield { start, end, form: formOf(text, start, end, cues ?? []) };
  }
}
