// The values in a text that are odd enough for the model to be asked about them.
import { isPlaceholder, NAMED_HASH, NODE_ID } from '../values';
import { leadingWordOf } from '../words/disguises';
import { lacksWords } from '../words/ordinary-words';
import { isDrawnPhrase, isRunTogether } from '../words/passphrases';
import { speaksOfSecrets } from './topics';

export interface Candidate {
  value: string;
  start: number;
  end: number;
}

const WORD = /(?<![!-~])[!-~]{6,2048}/g;
/** A digit, a sign beside a letter, or stray capitals. */
const ODD = /\d|[!@#$%^&*?+~][A-Za-z]|[A-Za-z][!@#%^&*]|[a-z][A-Z][a-z]?[A-Z]/;
const isOdd = (value: string) => /[A-Za-z]/.test(value) && ODD.test(value);

/** A word that starts so holds data. */
const DATA = new RegExp(
  [
    // A checksum, as lock files write it.
    /\S{0,64}?sha\d{1,3}[-=][\w+/-]{27}|h1:/,
    // A picture, a PDF, a certificate or a public key.
    /\S{0,64}?(?:iVBORw0K|\/9j\/|R0lGOD|UklGR|JVBERi0|(?<!\w)(?:MII|MF[kw]|AAAA)[\w+/]{40})/,
    // Other base64 that is long, or on several lines.
    /\S{0,64}?(?<![\w+/])(?=\w{0,99}[+/])[A-Za-z\d+/]{100}/,
    /^[\w+/]{60,76}\r?\n[\w+/]{20}|(?<=^[\w+/]{60,76}\r?\n)[\w+/]{1,76}=*$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'my',
);

/** Any sign may be a part of a secret or its border, so a word is cut in several ways. */
const CUTS = [
  // What keys are made of, without and with base64's signs.
  /[\w.~-]{5,}[\w~-]/g,
  /[\w+/.~-]{15,}[\w+/~-]={0,2}/g,
  // What passwords are made of, without and with the sign before a host.
  /[\w!#$%^&*?+~.-]{5,}[\w!#$%^&*?+~-]/g,
  /[\w!@#$%^&*?+~.-]{5,}[\w!@#$%^&*?+~-]/g,
  // All that is in quotes.
  /(?<=(["'`]))[^"'`]{6,}(?=\1)/g,
  // All of it, or all after a name. So many small letters in a row would be code, and addresses have rules.
  /^(?!["'`]|.*(?:[a-z]{6}|:\/\/)).{7,63}[^.,;](?=[.,;]*$)/g,
  /(?<=^-{0,2}[\w.-]{1,40}[=:])(?!["'`]|\/\/|.*[a-z]{6}).{7,63}[^.,;](?=[.,;]*$)/g,
];

/** Words with nothing odd but their choice: with spaces in quotes or as a setting's value, or else joined. */
const PHRASE =
  /(?<=(["'])|[:=] ?)[a-z]{4,12}(?: [a-z]{4,12}){2,11}(?=\1)(?![ \w])|(?<![\w./-])(?:[A-Za-z][a-z]{3,11}(?:[._-][A-Za-z][a-z]{3,11}){2,11}|[a-z]{11,28})(?![\w/-]|\.\w)/g;

/** A name in code, a path or a package, if it is made of words. */
const NAME = /^[!@*$]*[A-Za-z_./-]*\*?$|\/[a-z_.@-]{3,}\/|^@/;
const isName = (value: string) =>
  NAME.test(value) && !/[A-Za-z\d]{24}/.test(value.replace(/[a-z]{4,}/g, ' ')) && !lacksWords(value);
const isOrdinary = (value: string) =>
  isName(value) || isPlaceholder(value) || NODE_ID.test(value) || NAMED_HASH.test(value);

const MAX_NOISE_LENGTH = 10;
const startsLikeWord = (value: string) =>
  /^(?:.[^A-Z]{4}|[^a-z]{5})/.test(value) && /^(?=.{5})(?:[^aeiouy]{0,3}[aeiouy]{1,2}){2}/i.test(leadingWordOf(value));

/** A few stray characters are as often a pattern, a code or a misread picture, unless a name, an option or a word says more. */
function isNoise(text: string, { value, start, end }: Candidate): boolean {
  if (value.length > MAX_NOISE_LENGTH || startsLikeWord(value) || !lacksWords(value)) return false;
  const before = text.slice(Math.max(0, start - 120), start);
  return !/\w[=:]["']?$| -\w ["']?$/.test(before) && !speaksOfSecrets(before + text.slice(end, end + 40));
}

const candidateOf = ({ 0: value, index }: RegExpExecArray, offset: number): Candidate => ({
  value,
  start: offset + index,
  end: offset + index + value.length,
});

function cutsOf(word: Candidate): Candidate[] {
  const cuts: Candidate[] = [];
  for (const pattern of CUTS) {
    for (let match; (match = pattern.exec(word.value));) {
      const cut = candidateOf(match, word.start);
      if (!cuts.some(({ start, end }) => start === cut.start && end === cut.end)) cuts.push(cut);
    }
  }
  return cuts;
}

export function* candidatesIn(text: string, from = 0, to = text.length): Generator<Candidate> {
  const part = text.slice(from, to);
  for (const word of part.matchAll(WORD)) {
    DATA.lastIndex = from + word.index;
    if (!isOdd(word[0]) || DATA.test(text)) continue;
    for (const cut of cutsOf(candidateOf(word, from)))
      if (isOdd(cut.value) && !isOrdinary(cut.value) && !isNoise(text, cut)) yield cut;
  }
  for (const phrase of part.matchAll(PHRASE))
    if (isDrawnPhrase(phrase[0]) || isRunTogether(phrase[0])) yield candidateOf(phrase, from);
}
