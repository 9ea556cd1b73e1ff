// Secrets that have no shape of their own, and are known by what stands next to them.
import type { Rule } from './rule';
import { isPlaceholder, isWordy, looksRandom } from './values';

const { raw } = String;
const QUOTE = raw`(?:\\{0,3}["'\x60])`;
const SPACE = raw`[ \t\xa0]`;

const urlPassword: Rule = {
  label: 'password',
  // What follows the colon in `host:8080/@scope` is a port. A password may hold a bare `@`, `/` or `#`.
  pattern:
    /:(?:\\?\/){2}[^\s:/?#"<>[\]\\]{0,256}:(?!\d{0,5}(?:[/?,;']|\\\/))(?<secret>(?:(?!:\\?\/)[^\s"<>`@]){1,2048}(?:@[^\s"'<>`@/?,;]{1,64}){0,4})@(?=[\w[/${%<])/dg,
  accept: (password) => !isPlaceholder(password) && (!password.includes('/') || looksRandom(password)),
};

const curlPassword: Rule = {
  label: 'password',
  pattern: /\s(?:-u|--user)[ =]["']?[\w.@+-]{1,128}:(?<secret>[^\s"'`]{4,512})/dg,
  accept: (password, _, { input, index }) =>
    !isPlaceholder(password) &&
    input.slice(Math.max(0, index - 400), index + 1).includes('curl ') &&
    !/^\d+$/.test(password),
};

const mysqlPassword: Rule = {
  label: 'password',
  pattern: /\s-p["']?(?<secret>[^\s"'`]{6,512})/dg,
  accept: (password, _, { input, index }) =>
    !isPlaceholder(password) &&
    /\b(?:mysql|mariadb)\w*(?: [^\n|;&]*)?$/.test(input.slice(Math.max(0, index - 200), index)),
};

const netrcPassword: Rule = {
  label: 'password',
  pattern: /machine\s{1,8}\S{1,256}\s{1,16}login\s{1,8}\S{1,256}\s{1,16}password\s{1,8}(?<secret>\S{1,512})/dg,
  accept: (password) => !isPlaceholder(password),
};

/** Which of a header's cookies is the session can't be told, so one random value masks them all. */
const cookies: Rule = {
  label: 'cookies',
  pattern: /cookie: (?<secret>[\w.-]{1,64}=[^\r\n'"`]*)/dgi,
  accept: (list) =>
    list
      .split(/;\s*/, 200)
      .some((pair) => /=[\w%.+/:=-]{16}/.test(pair) && looksRandom(pair.slice(pair.indexOf('=') + 1))),
};

const HEADER_VALUE = raw`(?<secret>[\w.~+/:|-]{8}[\w.~+/:|-]*={0,2})`;
const isUserAndPassword = (base64: string) =>
  /^[ -9;-~]*:[ -~]*$/.test(Buffer.from(base64.slice(0, 1024), 'base64').toString('latin1'));

const authorization: Rule = {
  label: 'authorization',
  pattern: new RegExp(
    raw`(?:authorization${QUOTE}?\]?${SPACE}{0,4}(?:=>|[:=,])\s{0,16}${QUOTE}?(?:(?<scheme>[a-z-]{3,16}) {1,4})?|bearer )` +
      HEADER_VALUE,
    'dgi',
  ),
  accept(value, { scheme }) {
    if (/^(?:AWS4-|https?:)/.test(value)) return false;
    if (/^basic$/i.test(scheme ?? '') && isUserAndPassword(value)) return true;
    return scheme && /\d/.test(value) ? !isPlaceholder(value) : value.length >= 16 && looksRandom(value);
  },
};

/** AWS's own CSV download and console put no name on the secret key, but the key id is just before it. */
const awsSecretKey: Rule = {
  label: 'AWS secret key',
  pattern: /A[KS]IA[A-Z\d]{16}\b[^]{1,120}?(?<![A-Za-z\d/+])(?<secret>[A-Za-z\d/+]{40})(?![A-Za-z\d/+=])/dg,
  accept: (key) => /[a-z]/.test(key) && /[A-Z]/.test(key) && looksRandom(key),
};

const PASSWORD_NAME = raw`pass(?:word|wd|phrase)|pwd|[_.-]pass`;
const KEY_KINDS =
  'api|access|secret|private|account|app|auth|client|signing|encryption|master|service|role|subscription';
const KEY_NAME = raw`secret|token|credentials?|_auth|"auth|secret_key_base|(?:${KEY_KINDS})[_ .-]?key`;
/** `NAME=`, `"name": `, `name => `, `name: str = `, `<name>`, and `--name ` or `some_name ` on a command line. */
const OPERATOR = raw`${QUOTE}?\]?(?::${SPACE}?(?:str|string|&str))?${SPACE}{0,40}(?:=>|:=|[:=])${SPACE}{0,40}|>(?<=<[\w:.-]{1,40}>)|(?<=[_-]\w{3,12}) `;
const VALUE = raw`(?<secret>(?<=["'\x60])[^\s"'\x60\\]+|(?:[\w+/=.~!@#$%^*|-]|:(?<=\d:)|&(?!\w{1,32}[=;])){1,8192})`;

/** Tokens that grant nothing. */
const HARMLESS_NAME = /(?:page|next|continuation|sync|cancel\w*|idempotency|csrf|xsrf|public\w*|design)[_-]?$/i;
const HARMLESS_VALUE =
  /^(?:sha\d{1,3}[-:]|\$\w{1,12}\$|[\^~>=<v]*\d+\.\d+\.|[a-z]{2,12}:[/\w]|[A-Z]:[/\\]|[.~]{1,2}\/|\/[a-z]{3,8}\/|\/Users\/|0x[\da-f]{40}$|pk_|.{0,80}aws4_request$)/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const CONSTANT = /^[A-Z][A-Z\d]{0,15}(?:_[A-Z]{2,16}\d{0,3}){1,8}$/;
const MEMBER_ACCESS = /^[!$@]?[A-Za-z_$][\w$]{0,40}(?:\.[A-Za-z_$][\w$]{0,40}){1,8}$/;

/** A call, a member, a constant, or what follows the quote that closes a string such as `"token: "`. */
const isCode = (value: string, isQuoted: boolean, next: string) =>
  isQuoted
    ? /^[+,.)].*[(),;]/.test(value.slice(0, 64))
    : MEMBER_ACCESS.test(value) || CONSTANT.test(value) || next === '(' || next === '[';

const assignment: Rule = {
  label: 'secret',
  pattern: new RegExp(
    raw`(?<name>(?<password>${PASSWORD_NAME})|${KEY_NAME})(?<operator>${OPERATOR})(?<quote>${QUOTE})?${VALUE}`,
    'dgi',
  ),
  accept(value, { name = '', password, operator, quote }, { input, index, 0: whole }) {
    const before = input.slice(Math.max(0, index - 24), index);
    if (value.length < (password ? 8 : 16) || HARMLESS_NAME.test(before) || HARMLESS_VALUE.test(value)) return false;
    if (isCode(value, Boolean(quote), input.charAt(index + whole.length))) return false;
    if (/^token$/i.test(name) && UUID.test(value)) return /(?:auth|access|api|refresh|secret)[_-]?$/i.test(before);
    if (!password) return looksRandom(value);
    // People choose passwords that read as words. In a literal, letters with digits are enough.
    const isSetting = name === name.toUpperCase() || before.endsWith(';');
    const isLiteral = quote || (isSetting && /^[=:]/.test(operator ?? ''));
    if (name === 'PWD' && value.startsWith('/')) return false;
    if (!isLiteral && /^\w+$/.test(value)) return value.length >= 12 && looksRandom(value);
    return /\d/.test(value) ? /[a-z]/i.test(value) && !isPlaceholder(value) : !isWordy(value) && looksRandom(value);
  },
};

/** The more specific first: where two overlap, the first gives the label. */
export const CONTEXT_RULES = [
  awsSecretKey,
  urlPassword,
  curlPassword,
  mysqlPassword,
  netrcPassword,
  cookies,
  authorization,
  assignment,
];
