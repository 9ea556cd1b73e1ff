// A generated password or key that is the whole text. Known kinds of identifier are ruled out, and a model judges the rest.
import { featuresOf } from './password-features';
import model from './password-model.json';
import { networkOf } from '../learned/network';
import type { Finding } from '../rule';
import { BRANCH, decoded, isFiller, looksRandom, NAMED_HASH, NODE_ID, PLAIN_DATA, unquoted } from '../values';
import { isGibberish } from '../words/ordinary-words';
import { isInSet } from '../words/word-set';

const network = networkOf(model);
/** In log odds. A name that is taken for a password is not saved, so it takes better than even. */
const ODDS_NEEDED = 1;
const passphraseWords = Buffer.from(model.words, 'base64');

/** These are as random as a password, and only their form tells them from one. A length is no form: Nano IDs count. */
const IDENTIFIERS = [
  /[a-z]{3}:\/\/|\(data:\w+\/|^(?:data|mailto|urn|arn|h1|md5|SHA256):|sha\d{1,3}[:=-]|^www\./,
  /^(?:~|\.{1,2}|[A-Z]:)[/\\][\w./\\@-]+$|^\/(?:tmp|var|home|usr|etc|dev|run|nix|Users|api)\/|^tmp\.\w+$/,
  /^[\w./@~+-]+\.(?:[jt]sx?|mjs|css|html?|json|md|txt|log|png|jpe?g|gif|svg|webp|pdf|zip|gz|woff2?|mp4|tmp|com|org|net|io)$/,
  // A word in any language.
  /^[A-Z][a-z]+$/,
  // Escapes of characters.
  /U000[\da-f]{5}|\\u(?:\{[\dA-Fa-f]{2,6}\}|[0-3][\da-f]{3})/,
  // A key's name in an editor.
  /<(?:Tab|Esc|CR|[CSM]-\w)>/,
  // A spreadsheet's cells, with operators between them.
  /^=?(?:(?:[A-Z][a-z]{2,}\d{0,4}!)?\$?[A-Z]{1,2}\$?\d{1,5}(?:[-+*/^&:](?:\d+[-+*/^]?)?|$))+$/,
  // Code in Markdown, and a generic type or function.
  /^`+[\w<>:.]+`+$|^[A-Za-z_]{3,}<[A-Za-z\d]{1,4}>/,
  // JSON, and an issue's number.
  /^[[{]+"[\w-]+(?:"[:,]|$)|^[A-Za-z/-]+#\d+$/,
  // A variable or an option with its value.
  /^(?:[A-Z]{2,}(?:_[A-Z\d]+)+|--[a-z-]+|[a-z]{2,}(?:_[a-z]+)+)=|^[a-z]{4,}=[a-z]+:/,
  // Versions, dates and their formats, and data too long for a key.
  /(?:^|[@:=v-])\d+\.\d+\.\d|\d{4}-\d\d-\d\d|(?:%[\dA-Za-z].{0,2}){3}|^(?=.*[+/])[\w+/=]{100}/,
  // Hashes, UUIDs and numbers, with what may be around them.
  /^\W{0,2}(?:0x[\da-fA-F.]+(?:[Pp][+-]?\d+|[UuLl]*)|[\da-fA-F:-]+)\W{0,2}$/,
  // An object's id with its type in front, and a class name that a bundler made.
  /^[a-z]{2,10}_(?:test_|live_)?[A-Za-z\d]{14,29}$|^(?:chatcmpl|sc|css)-\w+$|^[A-Za-z-]+_\w+__[\w-]{5}$/,
  BRANCH,
  NODE_ID,
  NAMED_HASH,
  PLAIN_DATA,
  // An advisory's id and its CVSS vector, and a line of a diagram.
  /^[A-Z]{3,8}(?:-[a-z\d]{4}){3}$|AV:[NALP]\/AC:|---.+---/,
  // A password's hash, an IPFS address, an SSH or XML public key, a PNG, GIF or JPEG, and gzip.
  /^\$\w{1,9}\$.{20}|^Qm\w{44}$|^AAAA[BCE]|<Modulus>|^iVBORw0K|^R0lGOD|^\/9j\/|^H4sI/,
];

const UTF8 = /^(?:[\t\n\r -~]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3})+$/;
/** A short password often decodes to some characters by chance. */
const isEncodedText = (word: string) =>
  /^[\w+/-]{8,}={0,2}$/.test(word) &&
  (word.length >= 12 || word.endsWith('=') ? UTF8 : /^[\w .:-]+$/).test(decoded(word));

/** A line of a certificate or another file has names, their types or padding among its bytes, and a key has none. */
const isOfFile = (word: string) =>
  /^[A-Za-z\d+/]{60,76}$/.test(word) &&
  // eslint-disable-next-line no-control-regex
  /[\w .-]{10}|\x06\x03U[\x04\x1d]|\x2a\x86\x48|\0{3}|[\0-\x7f]{24}/.test(decoded(word));

/** Whether it is left to the model. Generators mix cases, or else letters and symbols. */
export const mayBePassword = (word: string): boolean =>
  ((/[a-z]/.test(word) && /[A-Z]/.test(word)) || (/[a-z]/i.test(word) && /[!#$%&*?^]/.test(word))) &&
  !IDENTIFIERS.some((form) => form.test(word)) &&
  !isEncodedText(unquoted(word).value) &&
  !isOfFile(word) &&
  !isFiller(word);

/** Apple's: three groups of six, with one capital and one digit among them. */
const isApplePassword = (word: string) =>
  /^(?:[a-z\d]{6}-){2}[a-z\d]{6}$/i.test(word) && /^(?:[A-Z]\d|\d[A-Z])$/.test(word.replace(/[a-z-]/g, ''));

/** Code has many marks too, but not so many different ones between single letters and digits. */
const isOfEveryMark = (word: string) =>
  /^[!-~]{10,32}$/.test(word) &&
  [/[A-Z]/, /\d/].every((kind) => kind.test(word)) &&
  new Set(word).size >= word.length - 1 &&
  new Set(word.replace(/[\w\\()[\]{}"',.:;/-]/g, '')).size >= 3 &&
  !/[a-z]{3}|[A-Z][a-z]{2}|\\[a-z]|[a-z]-[a-z]|\d-\d|\$[\d{]|%\d|->[[{]/.test(word);

/** Longer than ids such as ULIDs, and neither a hash nor an IPFS or Bitcoin address. */
const isKeyInOneCase = (word: string) =>
  /^(?!baf|bc1|\d+[nL]$)(?:[a-z\d]{28,128}|[A-Z\d]{28,128})$/.test(word) &&
  /[g-z].*\d|\d.*[g-z]/i.test(word.slice(2)) &&
  looksRandom(word);

/** What an authenticator app is set up with: 80 bits in base32. Longer seeds are keys in one case. */
const isOneTimeSeed = (word: string) =>
  /^[A-Z2-7]{16}$/.test(word) && /[G-Z]/.test(word) && looksRandom(word) && isGibberish(word);

/** The words of the EFF's list that are commonest in code and its docs. Chance seldom draws one, let alone two. */
const EVERYDAY = new Set(
  `from name class return that module self version require value only used data each default false list other unless
  define path case object error size empty copy even given print line private number same either map result create
  character void relative change next last modify directly output delete exception hash example user length available
  open try array alias provided support these parameter system item directory variable level single library program
  public attribute both reference zero update such target valid cannot context always state process work send until
  those`.split(/\s+/),
);

/** Words of the EFF's list alone. It lacks the small words of a sentence, and most that names in code are made of. */
function isOfListedWords(text: string): boolean {
  const words = text
    .toLowerCase()
    .split(/\d?[ .-]|\d$/)
    .filter(Boolean);
  const fewest = /^[A-Z].*\d/.test(text) ? 3 : 4;
  const mostEveryday = words.length === 4 && text.includes(' ') ? 0 : Math.ceil(words.length / 2) - 1;
  return (
    words.filter((word) => EVERYDAY.has(word)).length <= mostEveryday &&
    new Set(words).size >= fewest &&
    words.every((word) => isInSet(word, passphraseWords))
  );
}

export function findLonePassword(text: string): Finding[] {
  const word = text.trim();
  const isGenerated =
    isOfListedWords(word) ||
    isApplePassword(word) ||
    isOfEveryMark(word) ||
    isKeyInOneCase(word) ||
    isOneTimeSeed(word) ||
    (!word.includes(' ') && mayBePassword(word) && network(featuresOf(word)) > ODDS_NEEDED);
  const start = text.indexOf(word);
  return isGenerated ? [{ label: 'password', start, end: start + word.length }] : [];
}
