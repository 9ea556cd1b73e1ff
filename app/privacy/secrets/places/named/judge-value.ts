// Whether what stands after a secret's name is the secret, or else code, prose or a placeholder.
import { ABOUT_PASSWORDS, isChosenKey, isPassword } from './chosen-values';
import { isVariableName } from '../likely-password';
import type { Place } from './place';
import type { Kind } from './secret-names';
import {
  changesOfKind,
  isPlaceholder,
  isUserAndPassword,
  isWordy,
  looksGenerated,
  looksRandom,
  NAMED_HASH,
  PUBLIC_DATA,
  UUID,
} from '../../values';
import { isGibberish, isOrdinaryWord, lacksWords } from '../../words/ordinary-words';

/** Hashes, versions, addresses, references, paths, advisories, public keys, shortcuts, dates, error codes, Java's objects and patterns. */
const HARMLESS =
  /^(?:sha\d{1,3}[-:]|\$(?:\d\w?|argon2\w+|apr1|y|pbkdf2[\w-]*)\$|[\^~>=<v]*\d+\.\d+\.|[a-z]{2,12}:\/\/|(?:arn|urn|env|file|npm|vault):|[A-Z]:[/\\]|[.~]{1,2}\/|\/[a-z]{3,8}\/|\/Users\/|[\w./-]+\.(?:[jt]sx?|json|ya?ml|pem|key|txt|py|go|png|jpe?g|pdf|csv|zip)$|0x(?:[\da-f]{40}|[\dA-Fa-f]{1,8}[UL]{0,3})$|(?:CVE|GHSA)-|pk_(?:live|test)_|ssh-|<Modulus>|(?:Ctrl|Cmd|Alt|Shift|Meta|Mod|Command|Control)\w{0,9}\+|\d{4}-\d\d-\d\d|-\d{1,5}$|.{0,80}aws4_request$|[\w.$]{1,120}@[\da-f]{8}$|.{0,80}\[(?:a-z|A-Z|0-9))/;
/** A place in a stack trace, a pod's name, and a database's constraint. */
const GENERATED_NAME =
  /\.[cm]?[jt]sx?(?:\?\w+=\w+)?:\d+:\d+\)?$|^[a-z][a-z-]+-[b-df-hj-np-tv-z\d]{8,10}-[b-df-hj-np-tv-z\d]{5}$|^[UFP]K_?[a-z\d]{24,26}$/;
const CONSTANT = /^[A-Z][A-Z\d]{0,15}(?:_[A-Z]{2,16}\d{0,3}){1,8}$/;
/** Two variables, and a character set. */
const OTHER_STRING = /^\$[a-z_]+:\$[a-z_]+$|^utf-?\d\d?(?:-?[lb]e)?$/i;
/** A variable of several words, as in `ipForXFF3External`. */
const CAMEL_CASE = /^[a-z]{2,}[A-Z][a-z]{2,}(?:[A-Z]{2,4}\d?|[A-Z][a-z]{2,}){1,6}$/;
const LICENCE_KEY = /^[A-Z\d]{4,8}(?:-[A-Z\d]{4,8}){3,7}$/;
const EXPRESSION = /^[-!$@&*(]{0,2}([A-Za-z_][\w$]*)(?:(?:\??\.|->|::)[A-Za-z_$#]|[([<]|\$\d$)/;

/** A call or an index with nothing odd in it, or a member of where settings come from. */
const PLAIN_CODE =
  /^[$@]?[A-Za-z_][\w.:>-]*[([](?:["']|[A-Za-z_.([]*(?:[)\]]+[,;]?$|[)\]]\.[a-z]+[(.]|[,("']?$|\(["']))|^\$?(?:process|os|import|env|config|settings|args|self|this|secrets|vars?|local|data|module)(?:\.|->)[\w.]+[,;!)]?$/;

/** Go's slices and structs, a call of a member, and a member in Perl. */
const SURE_CODE =
  /^\[\][a-z][\w.]{2,}[{(]|^&?[a-z][\w.]*[A-Z][a-z]{3,}\{$|^[a-z]{3,}\d{0,3}(?:\.[A-Za-z]{3,})*\.[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\([\w.[\]:]*\)?$(?<=[()])|^\$[a-z]{3,}->\{/;

/** A password may have a bracket or a dot too, so the surer the place, the plainer the code has to be. */
function isCode(value: string, { isVariable, isEnvLine, isLine }: Place): boolean {
  if (!isEnvLine && SURE_CODE.test(value)) return true;
  const first = EXPRESSION.exec(value)?.[1];
  if (!first) return false;
  // An env file has no expressions, but a script or a list of arguments may have such a line.
  if (isEnvLine && !/^\$|\(\)|[([]["']|[,([]$|^(?:process|os|settings|config|self)\./.test(value)) return false;
  if (!isVariable && /^[\w$]+(?:\.[A-Z][a-z]+[A-Za-z]*)+$/.test(value) && !looksRandom(first)) return true;
  if (isVariable) return PLAIN_CODE.test(value) && (/^[a-z_]+$/.test(first) || isWordy(first));
  const names = value.match(/[A-Za-z\d]+/g) ?? [];
  const odd = names.filter(
    (name) => !/^(?:[a-z]*|[A-Z]+|[A-Z][a-z]+)\d{0,3}(?:[a-z]{3,})?$/.test(name) && !isWordy(name),
  );
  if (odd.join('').length * 3 >= names.join('').length) return false;
  return isLine
    ? PLAIN_CODE.test(value) || /^[\w$.]+(?:\([\w$.()=[\]]*\)|\[[\w+-]+\]|[\w$.])$/.test(value)
    : !/[~^]|\w[#@%]\w|\([^)]*[?!#]$/.test(value);
}

/** Too short for `looksRandom` alone: its letters and digits have to change places often. */
const isScrambled = (value: string) =>
  /^[A-Za-z\d]+$|^[A-Z\d-]+$/.test(value) &&
  /[g-z]/i.test(value) &&
  value.replace(/[A-Z]?[a-z]{4,}/g, '').length * 2 > value.length &&
  changesOfKind(value) >= 3 &&
  looksRandom(value);

/** What is too short or too easily spoken to look random is told from a name by its lack of real words. */
function isWordlessKey(value: string, kind: Kind, isSet: boolean): boolean {
  if (LICENCE_KEY.test(value)) return !value.split('-').some((part) => isOrdinaryWord(part));
  const isAlphanumeric = /^[A-Za-z\d]{10,}$/.test(value) && /(?:\d\D*){3}|^\D{16,}$|^.{20}/.test(value);
  const hasMarks = /\w[!@#$%^&*?]+\w/.test(value) && !/@[\w-]+[.:]\w|%[\da-fA-F]{2}|\\/.test(value);
  const isNamedSurely = kind === 'secret' && /^[\w-]+$/.test(value) && /\d\D/.test(value);
  return (isAlphanumeric || hasMarks || isNamedSurely) && (isSet || value.length >= 20) && isGibberish(value);
}

function isKey(value: string, kind: Kind, place: Place): boolean {
  const { name, followsService, isLiteral, isVariable, isAssigned, isLine } = place;
  // WordPress draws its keys from every character, even the space.
  if (isLiteral && /^[A-Z_]+$/.test(name) && value.length === 64 && /\d/.test(value) && looksRandom(value)) return true;
  if (value.length < 8 || /\s|^--[a-z\d-]+(?:=|$)/.test(value)) return false;
  if (/auth$/i.test(name) && isUserAndPassword(value)) return true;
  // Azure calls an account's key so, and a database its rows' ids.
  if (/primary[_.-]?key/i.test(name) && !/^[\w+/]{43,}=$|==$/.test(value)) return false;
  // Lists and caches have keys and tokens too.
  const isBare =
    /^(?:key|token)s?$|^(?!_).*session$/i.test(name) &&
    !isVariable &&
    !followsService &&
    !(place.isProperty && isLine && !isLiteral && /\d/.test(value));
  // In quotes, 128 bits of hex are more often a key than an id.
  const isId =
    UUID.test(value) || ((isLiteral ? place.isElement || value.length !== 32 : isLine) && /^[\da-f]+$/i.test(value));
  if (isBare && kind === 'key' && isId && !isAssigned) return false;
  // A build cache's key is some words and a hash.
  if (kind === 'key' && (/cache/i.test(value) || (/^(?:restore-)?keys?$/i.test(name) && NAMED_HASH.test(value))))
    return false;
  const isSet = isVariable || followsService || (isBare ? isLiteral && isAssigned : isLiteral || isLine);
  if ((isSet || !isBare || LICENCE_KEY.test(value)) && isWordlessKey(value, kind, isSet)) return true;
  // No name in code has so many digits.
  const hasManyDigits = /^[A-Za-z\d]{20,}$/.test(value) && /(?:\d\D*){8}/.test(value);
  if (hasManyDigits && !isBare && (isVariable || isLiteral || isLine)) return true;
  // Whatever else a `pass` may be, its value does not mix cases and digits.
  const isMixed = /[a-z]/.test(value) && /[A-Z]/.test(value) && (/\d/.test(value) || !isWordy(value));
  if (/(?:pass|pw)$/i.test(name) && isMixed && !ABOUT_PASSWORDS.test(value) && (isLiteral || isLine)) return true;
  if (kind === 'key') {
    if (value.length < 16) return !isBare && value.length >= 10 && isScrambled(value);
    const hasPlainMarks = /^[\w+/=.:~|%-]+$/.test(value);
    return looksRandom(value) && (isVariable || hasPlainMarks || (!isBare && looksGenerated(value)));
  }
  // Minified code has no spaces, so it may run on like a random value.
  if (!isLiteral && !isVariable && !isLine && /[(){}[\]?,]/.test(value)) return false;
  if ((value.length >= 12 && looksRandom(value)) || isScrambled(value)) return true;
  // What a person chose, or a generator that happened to spell words.
  if ((isSet || isLiteral) && /^\d{15,}$/.test(value)) return true;
  if (!isSet || !/[a-z]/i.test(value)) return false;
  if (/^[A-Za-z\d]{15,}$/.test(value) && !isWordy(value)) return true;
  if (isVariable && value.length >= 12 && (/SECRET/.test(name) || !isWordy(value))) return true;
  return /\d.*\d|[!@#]/.test(value) && (isVariable || (!/token/i.test(name) && !value.includes('.')));
}

/** Whether it can be a key, where only a heading says so. The name of a stored secret has words, or a word in front. */
export const isRandomKey = (value: string): boolean =>
  /^(?![a-f]*[g-z][a-z]+[-.])[\w+/=.-]{16,512}$/.test(value) &&
  looksRandom(value) &&
  isGibberish(value) &&
  !PUBLIC_DATA.test(value);

/** Whether a value that fills its line is secret, whatever code or path it happens to resemble. */
export const isGeneratedSetting = (value: string, kind: Kind, name: string): boolean =>
  (kind === 'password' || (kind === 'secret' && !/[a-z]/.test(name))) &&
  looksGenerated(value) &&
  !(HARMLESS.test(value) && /^[\w$./+=,:\\~@%?&#-]+$/.test(value)) &&
  !isVariableName(value.replace(/^\$\{(\w+)\}?$/, '$$$1'));

export function isCredential(value: string, kind: Kind, place: Place): boolean {
  if (isPlaceholder(value) || [HARMLESS, GENERATED_NAME, CONSTANT, OTHER_STRING].some((form) => form.test(value)))
    return false;
  if (kind === 'key' && !place.isLiteral && !place.isVariable && !place.isLine && CAMEL_CASE.test(value)) return false;
  if (place.name.endsWith('PWD') && /^\/[\w./-]*$/.test(value)) return false;
  // The quote may be the one that closes a string such as `"token: "`.
  if (
    place.isLiteral
      ? !place.isEnvLine && !looksGenerated(value) && /^\s|^[+,.)].*[(),;]$/.test(value)
      : isCode(value, place)
  )
    return false;
  // Chance may make a generated password easy to say, but not of real words.
  const isGenerated = /^(?=.*[a-z])(?=.*[A-Z]{2})[A-Za-z\d!@#$%^&*]{12,64}$/.test(value) && lacksWords(value);
  if (kind === 'password' && (place.isLine || place.isLiteral || !place.isLoose) && isGenerated) return true;
  if (place.isLoose && !(place.followsService && place.isLiteral)) {
    const isChosen = kind === 'password' && place.isLine && /^[A-Za-z]\S*\d/.test(value);
    // A name in code, or a path, is followed by all sorts of things.
    if (
      (kind === 'key' &&
        /^keys?$/i.test(place.name) &&
        !/^(?![\dA-F]+$)\w{20,}$|^[\w+/]{43,}==?$/.test(value) &&
        !(place.followsService && UUID.test(value))) ||
      (/^[(*[]|_/.test(value) && isWordy(value.replace(/\d/g, ''))) ||
      /\s|:$/.test(value) ||
      !(isChosen || looksRandom(value))
    )
      return false;
  }
  if (kind === 'password') return isPassword(value, place);
  return isChosenKey(value, kind, place) || isKey(value, kind, place);
}
