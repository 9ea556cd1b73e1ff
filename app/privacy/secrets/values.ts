// Tells a real value from a placeholder or a piece of code. A value's head is enough to judge it by.
const HEAD_LENGTH = 256;

const FILLER = /x{8}|X{8}|0{16}|\*{3}|\.{3}|…|•|EXAMPLE(?:KEY)?$|REDACTED|^\[masked:|^(?:secret|password|token|key)\]$/;
/** A generated password may hold any of these marks, but seldom around a name. */
const TEMPLATE =
  /^[$#%][{(][\w.-]*(?:$|[})\s]|:[-?=])|[$#%]\{[\w.:-]+\}|^\$?\{\{(?:$|[\s.$]|[\w.-]+[}\s|])|\{\{ ?[\w.]+ ?\}\}|^\$(?:env:)?[A-Za-z_]+$|^[$@][A-Z_\d]+$|^%\w+%$|^%(?:\(\w+\))?[sdv]$|^[{[(][\w .,|'"[\]-]*[}\])](?:$|\\n)|^<(?:[\w .:/-]+>(?:$|[\s<.,;])|[A-Za-z_-]+$|%[= ]|%$)|^&lt;|^\$\{[A-Za-z_.]{3,}|^#\{@?[a-z_]{3,}[[.]/;
/** With a digit and a sign too, or only a number after it, it is a password that starts with such a word. */
const INSTRUCTION =
  /^(?!(?=.*\d).*[!@#%^&*]|(?!.*(?:key|token|secret))[a-z]+\d+$)(?:your|insert|enter|replace|example|sample|dummy|placeholder|change[_-]?me)|[_-]here$/i;
const STAND_IN =
  /^(?:(?:my|the|db|user|some)?[_-]?(?:pass(?:wd|word)?|pwd?|token|(?:api[_-]?)?key)|x+|foo|bar|baz|.)$/i;

/** What documentation puts after a token's prefix. */
export const isFiller = (value: string): boolean => FILLER.test(value.slice(0, HEAD_LENGTH));

export function isPlaceholder(value: string): boolean {
  const head = value.slice(0, HEAD_LENGTH);
  if (TEMPLATE.test(head) && !looksGenerated(head)) return true;
  return [FILLER, INSTRUCTION, STAND_IN].some((pattern) => pattern.test(head));
}

/** The runs of letters that a name is made of: `getHTTPToken2` has `get`, `HTTP` and `Token`. */
export const piecesOf = (name: string): string[] => name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];

const SHORT_WORD = /^(?:[Ii][dfns]|[Oo][fnr]|[Tt]o|[Bb]y|[Aa][st]|[Nn]o)$/;
const isWord = (piece: string) =>
  piece.length < 3 || piece.length > 18
    ? SHORT_WORD.test(piece)
    : /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q[^ul]/i.test(piece);

/** Whether it reads as a name does (`oauth2_client_secret`, `getSha256Token`), or a path or phrase. */
export function isWordy(value: string): boolean {
  const head = value.slice(0, HEAD_LENGTH);
  const pieces = piecesOf(head);
  const inWords = pieces.filter(isWord).join('').length;
  const digitRuns = head.match(/\d+/g)?.length ?? 0;
  const total = head.replace(/[^a-z\d]/gi, '').length;
  return inWords >= total * 0.65 && digitRuns <= 2 && (pieces.length + digitRuns) * (digitRuns ? 3.5 : 3) <= total;
}

/** How often small letters, capitals and digits follow one another, other than at the start of a word. */
export const changesOfKind = (value: string): number =>
  value.match(/[a-z](?=[A-Z\d])|\d(?=[A-Za-z])|[A-Z](?=\d)/g)?.length ?? 0;

/** Shannon entropy, in bits a character. */
function entropy(value: string): number {
  const counts = new Map<string, number>();
  for (const character of value) counts.set(character, (counts.get(character) ?? 0) + 1);
  return [...counts.values()].reduce((sum, count) => sum - (count / value.length) * Math.log2(count / value.length), 0);
}

/** Whether a generator, not a person, is likely to have made it. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, HEAD_LENGTH);
  if (!/[a-z]/i.test(head) || entropy(head) < 2.7 || isPlaceholder(head)) return false;
  if (/^[\da-f-]+$/i.test(head) || /[\da-f]{20}/.test(head)) return true;
  const caseChanges = head.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (/\d|[a-z]{20}|[A-Z]{20}/.test(head) || caseChanges * 7 >= head.length) && !isWordy(head);
}

/** Whether it has both cases and too few words for code or a template, whatever marks stand between them. */
export function looksGenerated(value: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])[!-~]{10,256}$/.test(value) || isFiller(value)) return false;
  const words = piecesOf(value).filter((piece) => piece.length > 3 && isWord(piece));
  return words.join('').length < value.length * 0.4 && new Set(value).size >= Math.min(value.length * 0.6, 20);
}

/** Whether it has the digit or symbol that people add to a word to make a password, and is no term such as `UTF-8`. */
export const looksChosen = (value: string): boolean =>
  /^(?=.*\p{Ll}|[A-Z]+\d+[A-Z]\w*[!@#%^&*])(?=.*(?:\d|[!@#$%^&*]\w|\w[@#$%^&]))\S{6,256}$/u.test(value) &&
  !/^(?:\w+-[a-z]{4,}|(?:base|sha|argon|pbkdf|utf|varchar)\W?\d+\w{0,3}\)?)\W?$|%(?:\(\w+\))?[sd]\b|<\/|^[*_]+[a-z]+[*_]+\W?$/i.test(
    value,
  ) &&
  !isPlaceholder(value);

/** A word without the quotes around it, or the punctuation that is surely the sentence's. */
export function unquoted(word: string): { value: string; offset: number } {
  const [, quote, quoted] = /^("{3}|'{3}|["'`])(.*)\1[.,;)}]{0,2}$/.exec(word) ?? [];
  return quote && quoted !== undefined
    ? { value: quoted, offset: quote.length }
    : { value: /^(\w+)[.,;]$/.exec(word)?.[1] ?? word, offset: 0 };
}

/** GitHub's node ids: a type, and a short array in MessagePack and base64. */
export const NODE_ID = /(?<![\w-])[A-Z]{1,8}_(?:k[gw]|l[AQ])[A-P][\w-]{3,80}$/;

/** Words and then a hash, as in `Linux-node-…`. */
export const NAMED_HASH = /^(?:[A-Za-z\d][\w.]{0,23}-){2,12}(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/;

/** A branch, or another name of words with a random tail. */
export const BRANCH =
  /^[a-z][a-z\d_-]{2,}\/(?:[\w.]+[/-])*(?:[a-z]{2,}|\d+)[/_-][A-Za-z\d]+$|^(?:[a-z]{3,}-){2,}[A-Za-z\d]{4,29}$/;

/** As random as a key at first sight: a part of an SVG path, an alphabet, a mail's encoded header, or a line of its attachment. */
export const PLAIN_DATA =
  /^(?=.*\d[-.]\d|.*[a-z]-\d)(?:[MLHVCSQTAZmlhvcsqtaz]{0,2}[-.,]{0,2}\d+(?!\d)){5,64}[Zz]?$|abcdefghijk|ABCDEFGHIJK|=\?(?:utf|UTF|iso|ISO)-[\d-]{1,7}\?[BbQq]\?|^"?(?=.*[+/])[A-Za-z\d+/]{76}(?:\\n)?"?,?$/;

/** A path, a file, a host or a version, or else a public key, a hash or a file in base64. */
export const PUBLIC_DATA =
  /(?:^|\/)[a-z_.-]{3,}\/|\.[a-z]{1,5}\d?$|\d\.\d+\.\d|^(?:AAAA|MI[GI]|MF[kw]|Qm|baf|bc1|iVBOR|R0lG|H4sI|sha\d|0x|pk_)/;

/** Names of what is random and grants nothing. Short stems have to end a word, or `consumer` and `refresh` would count. */
export const IDENTIFIER =
  /ids?(?![a-z])|hash|\bh\d\b|(?:sha|sum|sig|rev|ver|ref|cont)s?(?![a-z])|md5|digest|integrity|etag|nonce|salt|signat|print(?!f)|pub|pk_|cursor|page|next|data|cert|addr|name|file|revis|versi|refer|trace|req|resp|msg|call|tool|cs_|org_|price|user|cache|boundary|state|cont[aei]|challenge|\blist=|idempot|sync/i;

/** What else hashes and ids are given to. */
export const HASHED =
  /commit|parent|tree|head|base|blob|build|image|digest|hex|uuid|expect|actual|result|output|input|value|serial|crc|tag|span|run|job|account|zone|key|te?mp|test|task|item|order|event|\.|^.{1,2}$/i;

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** It has no prefix and encodes nothing, so only the words around it can make it a secret. */
export const HASH_OR_UUID = /^(?:[\da-f]{12,128}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

export const decoded = (base64: string): string => Buffer.from(base64.slice(0, 4096), 'base64').toString('latin1');

/** In ASCII text, each group of four digits starts with one of the first 32. That spares decoding most ids. */
export const encodesText = (base64: string): boolean =>
  /^(?:[C-Za-f]...){4}/.test(base64) && !/[^\s -~]/.test(decoded(base64));

/** What HTTP's Basic scheme and Docker's `auth` hold. */
export const isUserAndPassword = (base64: string): boolean => /^[ -9;-~]*:[ -~]*$/.test(decoded(base64));
