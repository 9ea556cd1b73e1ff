// What a name says about its value.
import { IDENTIFIER, piecesOf } from '../../values';
import { isOrdinaryWord } from '../../words/ordinary-words';

const KEYWORDS = `password passwd passphrase passcode passw pass pswd psw pword pwd pw psk secret token credential cred
  key auth authorization sig signature hmac jwt pat session sessionid sessid authtok salt`.split(/\s+/);
const capitalisedOrNot = KEYWORDS.map((word) => word.replace(/^./, (first) => `[${first}${first.toUpperCase()}]`));
/** These count only at a name's end, as in `MAILCHIMP_API` and `sonar.login`. */
const LAST_WORD = '[_.](?:api|API|login|LOGIN|private|PRIVATE|license|LICENSE|seed|SEED)(?= ?[=:"\'\\r\\n])';
/** How the keywords start. */
export const KEYWORD_STARTS = [
  ...KEYWORDS.filter((word) => !KEYWORDS.some((other) => other !== word && word.startsWith(other))),
  ...['_api', '.api', '_login', '.login', '_private', '.private', '_license', '.license', '_seed', '.seed'],
];
/** A keyword ends a word of its name, so `tokenizer` and `KEYBOARD` have none. */
export const KEYWORD = `(?:${capitalisedOrNot.join('|')})s?(?![a-z])|(?:${KEYWORDS.join('|').toUpperCase()})S?(?![A-Z])|${LAST_WORD}`;

// These are matched against the name's words before or after the keyword, in lower case.
/** What is said about a secret, and is none. */
const HARMLESS_SUFFIX =
  /\b(?:ids?|u[ug]?id|names?|file\w*|path|dir|ur[il]|endpoint|host|port|type|kind|len\w*|size|min|max|count|limit|ttl|time\w*|expir\w+|at|date|hash\w*|digest|sha|md|checksum|fingerprint|header|field|label|text|title|message|msg|error|hint|strength|prompt|placeholder|policy|regexp?|pattern|chars|env|var|ref|arn|version|alg\w*|method|mode|format|prefix|enabled|required|reset|provider|encoder|command|helper|address|user|username|pub\w*|authentication|manager|input|class|icon)\b/;
const HARMLESS_PREFIX =
  /\b(?:page|next|continuation|sync|cancel\w*|idempotency|pub(?:lic\w*|lishable)?|design|hashed)(?: key)? ?$/;
/** Keys of maps and caches, and keys that are meant to be seen. */
const HARMLESS_KEY = /\b(?:cache|foreign|partition|sort|row|object|s|site|host|gpg|pgp|recv|socket|commit|dedup\w*) ?$/;
const CREDENTIAL_KEY =
  /(?:api|access|secret|private|account|app|auth|client|signing|security|encryption|master|service|role|subscription|license) ?$/;
/** `pass` is as often a compiler's or a renderer's. */
const ACCOUNT =
  /(?:^|db|database|sql|pg|postgres|mongo|redis|rabbit\w*|smtp|mail|imap|ftp|ssh|ldap|user|admin|root|login|auth|default|store|key|require|wifi|wpa|vpn|api|app|sudo|become|bind|mqtt|proxy|amqp|broker|git|svn|sftp|account) ?$/;
const STAGE =
  /\b(?:render\w*|shadow|depth|stencil|light\w*|compil\w+|opt\w*|first|second|last|final|multi|boarding|by|com|low|high|band) ?$/;

/** A mere `key` needs a value that speaks for itself. */
export type Kind = 'password' | 'secret' | 'key';

export interface Name {
  /** What stands before the name. */
  lead: string;
  prefix: string;
  keyword: string;
  suffix: string;
}

const wordsOf = (name: string) =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, ' ')
    .toLowerCase()
    .trimStart();

export function kindOf({ lead, prefix, keyword, suffix }: Name): Kind | undefined {
  // In prose, a name's words have spaces between them.
  const before = wordsOf(
    prefix || (/\b(?:api|access|secret|license|public|cache|primary|object) $/i.exec(lead)?.[0] ?? ''),
  );
  const word = keyword.toLowerCase();
  // What Vault logs a machine in with. Elsewhere such an id is a name, which a key's value is told from.
  if (!prefix && /^secret[_-]?id$/i.test(keyword + suffix)) return 'key';
  if (HARMLESS_SUFFIX.test(wordsOf(suffix)) || HARMLESS_PREFIX.test(before)) return undefined;
  if (!prefix && word.startsWith('key') && /\bcache\b.*$/i.test(lead)) return undefined;
  if (/^(?:psw|pword)/.test(keyword) && /[a-z]$/.test(prefix)) return undefined;
  // A test's result.
  if (keyword === 'PASS' && !prefix && /(?:--- |")$/.test(lead)) return undefined;
  if (/^(?:pass(?:w|phrase|code)|pwd|psw|pword|authtok)/.test(word) || prefix + word === 'masterauth')
    return 'password';
  if (word === 'pass' && /^[_.-]?(?:word|phrase|code)$/i.test(suffix)) return 'password';
  // A surer keyword later in the name has the say, as in `JWT_SECRET`.
  if (/\b(?:pass|passw(?:or)?d|pwd|secret|token)\b/.test(wordsOf(suffix))) return undefined;
  if (/^(?:pass|pw|psk)$/.test(word)) {
    if (STAGE.test(before)) return undefined;
    const isAccount = ACCOUNT.test(before) || /^[A-Z\d_]+$/.test(prefix);
    return isAccount && (before || !suffix) && !/^\d|[a-z]/.test(suffix) ? 'password' : 'key';
  }
  if (/^(?:secret|token|cred)/.test(word)) return 'secret';
  if (word.startsWith('key') && CREDENTIAL_KEY.test(before)) return 'secret';
  if (word.startsWith('key')) return HARMLESS_KEY.test(before) ? undefined : 'key';
  // A signature grants something only in an address.
  if (/^(?:sig|hmac)/.test(word)) return /[?&;]$/.test(lead) || prefix === 'oauth_' ? 'secret' : undefined;
  // Most salts are stored in the open, but one among an application's settings is a key.
  if (word.startsWith('salt'))
    return (keyword === 'SALT' && prefix) || /^(?:hash|secret)/.test(before) ? 'key' : undefined;
  if (word.endsWith('seed')) return /otp|mfa|wallet|secret/.test(before) ? 'key' : undefined;
  if (/api|login|private|license/.test(word)) return 'key';
  return /[a-z]$/.test(prefix) && keyword === word ? undefined : 'key';
}

/** Compounds that name something of one's own, or an id or a number, in other languages too. */
const NO_SERVICE =
  /^(?:my|test|dev|prod)|(?:id|hash|sum|sha|ref|name|num|nummer|numero|nr|code|codigo|tag|addr|ver|rev)$/i;

/** No list has every service, so one is known by a name that is no word of English or of code. */
export function namesService(name: string): boolean {
  const last = piecesOf(name).at(-1) ?? '';
  if (/[a-z]{3}[_-]?api$/i.test(name) || (/^api/i.test(name) && !IDENTIFIER.test(name))) return true;
  return last.length >= 4 && !isOrdinaryWord(last) && !NO_SERVICE.test(last);
}
