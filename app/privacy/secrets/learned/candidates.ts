// The values in a text that are odd enough for the model to be asked about them.
import { isPlaceholder, NAMED_HASH, NODE_ID, PLAIN_DATA } from '../values';
import { leadingWordOf } from '../words/disguises';
import { lacksWords } from '../words/ordinary-words';
import { isDrawnPhrase, isRunTogether } from '../words/passphrases';
import { speaksOfSecrets } from './topics';

export interface Candidate {
  /** Without accents. */
  value: string;
  start: number;
  end: number;
}

const MAX_WORD_LENGTH = 2048;
/** A longer one is cut at a comma or a semicolon, as in minified code, or else passed over. */
const WORD = /[!-~]{6,2048}(?![!-~])|[!-~]{5,2047}[,;]|(?=[^\s,;]{2048})[^\s,;]*/g;
/** A digit, a sign beside a letter, or stray capitals. */
const ODD = /\d|[!@#$%^&*?+~][A-Za-z]|[A-Za-z][!@#%^&*]|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{2}[a-z]{1,2}[A-Z]/;
const isOdd = (value: string) => /[A-Za-z]/.test(value) && ODD.test(value);

const DATA = new RegExp(
  [
    // A checksum, as lock files write it.
    /(?:sha\d{1,3}[-=]|\bh1:)[\w+/-]{27,}/,
    // A picture, a PDF, a certificate or a public key.
    /(?:iVBORw0K|\/9j\/|R0lGOD|UklGR|JVBERi0|\b(?:MII|MF[kw]|AAAA)[\w+/]{40})[\w+/%&#;]*/,
    // A character's escape.
    /\\(?:u\{?|U000)[\dA-Fa-f]{4,5}/,
    // Other base64 that is longer than keys are.
    /(?<![\w+/])(?=\w{0,99}[+/])[A-Za-z\d+/]{100,}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const WRAPPED_BASE64 = /^(?:[\w+/]{60,76}\r?\n[\w+/]{20}|(?<=^[\w+/]{60,76}\r?\n)[\w+/]{1,76}=*$)/my;

/** All the rest of a word, unless it is in quotes or has an address, a tag, or so many small letters in a row as code has. */
const REST = /(?!["'`]|\/\/|.*(?:[a-z]{6}|:\/\/|<\/?[a-z]+>))\S{7,127}[^\s.,;](?=[.,;]*$)/.source;
/** Any sign may be a part of a secret or its border, so a word is cut in several ways. */
const CUTS = [
  // What keys are made of, without and with base64's signs.
  /(?<![\w.~-])[\w.~-]{5,}[\w~-]/g,
  /(?<![\w+/.~-])[\w+/.~-]{15,}[\w+/~-]={0,2}/g,
  // What passwords are made of, without and with the sign before a host.
  /(?<![\w!#$%^&*?+~.-])[\w!#$%^&*?+~.-]{5,}[\w!#$%^&*?+~-]/g,
  /(?<![\w!@#$%^&*?+~.-])[\w!@#$%^&*?+~.-]{5,}[\w!@#$%^&*?+~-]/g,
  // All that is in quotes, all of the word, and all after a name.
  /(?<=(["'`]))[^\s"'`]{6,}(?=\1)/g,
  new RegExp(`^${REST}`, 'g'),
  new RegExp(`(?<=^-{0,2}[\\w.-]{1,40}[=:])${REST}`, 'g'),
];

/** Words with nothing odd but their choice: with spaces in quotes or as a setting's value, or else joined. */
const PHRASE =
  /(?<=(["'])|[:=] ?)[a-z]{4,12}(?: [a-z]{4,12}){2,11}(?=\1)(?![ \w])|(?<![\w./-])(?:[A-Za-z][a-z]{3,11}(?:[._-][A-Za-z][a-z]{3,11}){2,11}|[a-z]{11,28})(?![\w/-]|\.\w)/g;

/** A name in code, a path or a package, if it is made of words. */
const NAME = /^[!@*$]*[A-Za-z_./-]*\*?$|\/[a-z_.@-]{3,}\/|^@/;
const isName = (value: string) =>
  NAME.test(value) && !/[A-Za-z\d]{24}/.test(value.replace(/[a-z]{4,}/g, ' ')) && !lacksWords(value);
const HARMLESS_FORMS = [
  NODE_ID,
  NAMED_HASH,
  PLAIN_DATA,
  // A cloud's resource, as in `ami-0c72…`, and a pod.
  /^[a-z]{1,12}-[\da-f]{8}(?:[\da-f]{9})?$|^[a-z][a-z\d-]{0,62}-[\da-f]{8,10}-[a-z\d]{5}$/,
  // A release, as in `name-4-5-20250929`.
  /^(?:[a-z][a-z\d]{0,11}-|\d{1,2}[a-z]?[.-]){2,8}20\d\d-?\d\d-?\d\d$/,
];
const isOrdinary = (value: string) =>
  isName(value) || isPlaceholder(value) || HARMLESS_FORMS.some((form) => form.test(value));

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

/** One plain letter, so that places stay as they are. */
const unaccented = (letter: string) => /[a-z]/i.exec(letter.normalize('NFD'))?.[0] ?? 's';

function cutsOf(word: string, start: number): Iterable<Candidate> {
  const rest = word.replace(DATA, (data) => ' '.repeat(data.length));
  const cuts = new Map<number, Candidate>();
  for (const pattern of CUTS)
    for (let match; (match = pattern.exec(rest));)
      cuts.set(match.index * MAX_WORD_LENGTH + match[0].length, candidateOf(match, start));
  return cuts.values();
}

export function* candidatesIn(text: string, from = 0, to = text.length): Generator<Candidate> {
  const part = text.slice(from, to).replace(/[À-ž]/g, unaccented);
  for (const { 0: word, index } of part.matchAll(WORD)) {
    WRAPPED_BASE64.lastIndex = from + index;
    if (word.length > MAX_WORD_LENGTH || !isOdd(word) || WRAPPED_BASE64.test(text)) continue;
    for (const cut of cutsOf(word, from + index))
      if (isOdd(cut.value) && !isOrdinary(cut.value) && !isNoise(text, cut)) yield cut;
  }
  for (const phrase of part.matchAll(PHRASE))
    if (isDrawnPhrase(phrase[0]) || isRunTogether(phrase[0])) yield candidateOf(phrase, from);
}
