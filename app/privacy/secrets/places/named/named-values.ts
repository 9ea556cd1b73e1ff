// Values that are known by their name: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, `?sig=…`.
import { isCredential, isGeneratedSetting } from './judge-value';
import type { Place } from './place';
import { QUOTE, SPACE, type Finding } from '../../rule';
import { unquoted } from '../../values';
import { isOrdinaryWord } from '../../words/ordinary-words';
import { matchesAt, type CuedFinder } from '../cues';
import { KEYWORD, KEYWORD_STARTS, kindOf, namesService, type Name } from './secret-names';

const { raw } = String;
/** What code or YAML may put before a value: a list's bracket, a conversion or an anchor. */
const CONVERSION = raw`(?:new )?(?:String(?:::from)?|\[\]byte|Some|Secret(?:Str|String)?|_T|TEXT|[\w.]{0,32}(?:[Ff]rom\w{0,12}|[Dd]ecode\w{0,6}|[Bb]ytes|unhexlify|[Pp]arse))`;
const WRAPPER = raw`(?:(?:\[|<<|${CONVERSION}\()(?=b?["'])|(?:""(?=")|''(?='))(?=.\S)|(?<=: )(?:&\w{1,32}|!!str) )?`;
/** What a declaration may have between its name and its `=`. */
const TYPE = raw`(?:(?::${SPACE}?| | As )(?:&(?:'static )?|Optional\[|Secret)?[Ss]tr(?:ing)?[?\]]?|\[\d{0,3}\]| N?VARCHAR2?\(\d{1,4}\)| \{ get; (?:set; |init; )?\})`;
/** What may be said of a setting before its value: in XML's attributes, and in a block of JSON, YAML or HCL. */
const ATTRIBUTES = raw`(?: (?!value)[\w:-]{1,24}=(?:"[^"<>\n]{0,160}"|'[^'<>\n]{0,160}')){0,3}`;
const DETAILS = raw`(?:["']?(?:[Tt]ype|[Dd]escription|NoEcho|sensitive)["']? {0,16}[:=].{1,120}?(?:,|\r?\n)\s{0,40}){0,3}`;
/** A line of up to three words, of which the last is no name from code. */
const END_OF_LABEL = raw`(?=[\r\n])(?<=(?:^|\n)(?:\w{1,16} ){0,2}(?:[A-Z]?[a-z]{1,16}|[A-Z]{1,16}))`;
const WORD_ALONE = raw`(?=[\w+/.~!@#$%^&*-]{8,256}={0,2}(?:[\r\n]|$))`;
const OPERATORS = [
  // After `NAME=`, any character may start the value.
  raw`=(?<=[A-Z\d]{2}=)(?![=>]{0,2}[\s"'])`,
  // The name is itself a value: Kubernetes' `name:` and `value:`, `<add key="…" value="…">`, a Terraform variable.
  raw`(?<paired>${QUOTE}?(?:${ATTRIBUTES}|:(?= ?[{\r\n]))[\s,{]{1,40}${DETAILS}${QUOTE}?(?:(?:Parameter|android:|default)?[Vv]alue|[Dd]efault|content(?=="))${QUOTE}?${SPACE}{0,16}[:=]${SPACE}{0,4}|(?:</[\w-]{1,16}>|"?${ATTRIBUTES}>)\s{0,40}<(?:string|[\w-]{0,12}[Vv]alue)${ATTRIBUTES}>)`,
  // A web page's label over its field, and a block of code in a message.
  raw`(?<above>(?:${END_OF_LABEL}|:\s{1,4}\x60{3}\w{0,9})(?:\r?\n){1,2})${WORD_ALONE}`,
  // YAML's value on the next line, a here-document, and the item after an option in a list.
  raw`(?<below>(?::(?: [|>]-?)?| = <<[-~]?[A-Z]{3,8}|(?<=- --[\w-]{1,40})) ?(?:\r?\n){1,2}${SPACE}{0,40}(?:- (?![\w-]{1,40}[:=]))?)`,
  // Any type before a value in quotes: `: Password = "…"`, `: String "…"`, ` text DEFAULT '…'`.
  raw`(?: ?: ?[A-Za-z&][\w.<>[\]]{1,32}\??(?: \| \w{4,9})? :?= |(?: ?: ?| )(?:[Ss]tring|str|text|TEXT|(?:varchar|VARCHAR)\(\d{1,4}\))(?: :=| =| DEFAULT| default)? )(?=b?["'])`,
  // `=`, `||=`, `": `, `=>`, `: str =`, `**: `, ` (staging): `.
  raw`(?: \d| \(\w{1,16}\)(?=:))?${QUOTE}?\]?${TYPE}?\*{0,2}${SPACE}{0,40}(?:=>|(?<= )<-(?= ?["'])|::(?= [\w+/]{8})|(?::{1,3}|\?\??|\|\||(?<= )[.+])=|[!=]==?(?= ?["'])|[:=](?![:=]))(?:\*\*(?= ))?(?:(?: [(\\](?=\r?\n))?\s{1,40}(?=["'])|${SPACE}{0,40}${WRAPPER})`,
  // A long line that was broken before its `=`, and C++'s braces.
  raw`(?:\r?\n${SPACE}{1,40}= |\{\s{0,40})(?=")`,
  // A default: `env.PASSWORD || "…"`, `get("PASSWORD") or "…"`.
  raw`(?<=[A-Z]{2})(?:${QUOTE}[)\]])? (?:or|\|\||\?[?:])\s{1,40}(?=${QUOTE})`,
  // An address or JSON inside an address, and `password for admin: …`.
  raw`%3[Dd]|%5[Dd]=|%22%3[Aa]%22| for [\w.@-]{1,40}: ?`,
  // `setPassword("…")`, `define('PASSWORD', '…')`, `<password>…`.
  raw`(?<call>\(|(?:${QUOTE}\]? ?|(?<=_[A-Z]{3,24})), {0,16})(?=${QUOTE})|"?${ATTRIBUTES}(?:(?<=["']) )?>(?<=<(?!a )[\w:.-]{1,60}(?: [^<>]{1,240})?>)(?:\s{1,40}(?=[^\s<]{6,256}\s{0,40}</))?`,
  raw`(?<spaced>(?:(?: for [\w.@-]{1,40})? is:?| -)?${SPACE}{1,16}(?:${SPACE}{1,32}(?="))?)`,
];
/** The first look, which fails quickly on prose and on most code. */
const MAY_BE_VALUE = raw`(?=${QUOTE}[^\r\n]{4}|\S{4})(?![a-z]{1,5}[.,;)]?\s)`;
/** Spaces that were pasted with a value into its quotes. */
const PADDING = raw`(?:(?<=["']) {1,4}(?=[\w+/=.-]{16,256} {0,4}["']))?`;
const NAME = new RegExp(
  raw`(?<keyword>${KEYWORD})(?<suffix>[\w.-]{0,32})(?![\w.-])(?<operator>${OPERATORS.join('|')})${MAY_BE_VALUE}(?<quote>(?:[bLNr@](?=["']))?${QUOTE})?${PADDING}`,
  'y',
);

type Groups = Partial<
  Record<'keyword' | 'suffix' | 'operator' | 'quote' | 'paired' | 'below' | 'above' | 'call' | 'spaced', string>
>;

/** A value's first characters are enough to judge it by. */
const HEAD_LENGTH = 256;
const ENDS = {
  word: /[\s\0]/,
  query: /[\s&"'`<>\\]|\)(?![\w?])/,
  encodedQuery: /[\s&"'`<>\\]|%2[26]/,
  connectionString: /[\s;"]/,
  element: /<\/|\s/,
  inline: /[^!-~\xa1-\uffff]|["'`<\\]|[,;&](?=[\w-]+[=:])/,
};

const LINE_START = /(?:^|\n)[\s#/*>+-]*(?:(?:export|set|ARG) )?$/;
/** One word is all that the line has after the name. */
const REST_OF_LINE = /(?:=|: | = (?=["']))(?<word>\S{10,256})(?=[ \t]*$| +#)/my;

function nameAt(text: string, index: number, { keyword = '', suffix = '' }: Groups): Name {
  const before = text.slice(Math.max(0, index - 64), index);
  let start = before.length;
  while (start > 0 && /[\w.-]/.test(before.charAt(start - 1))) start--;
  // In a string, `\n` starts a line and not a name.
  if (start > 0 && before.startsWith('\\n', start - 1)) start++;
  return { lead: before.slice(0, start), prefix: before.slice(start), keyword, suffix };
}

/** Whether it starts with a word that a help text would not have after an option. */
const isMadeUp = (head: string) => !isOrdinaryWord(/^[a-z]{6,}/.exec(head)?.[0] ?? 'word');

/** Whether a shell, a query or a connection string is being given a value, where nothing needs quotes. */
function isVariable(name: string, lead: string, head: string, { operator = '', paired, spaced }: Groups): boolean {
  if (spaced)
    return name.startsWith('-')
      ? (/^[a-z]*[^a-z\s]/.test(head) || isMadeUp(head)) && !/^-|^[A-Z_]+(?![\w])/.test(head)
      : lead.endsWith('ENV ');
  if (operator === '=' && (name.startsWith('-') || /(?:\?|[^&]&|=[^=;()]*; ?|literal=)$/.test(lead))) return true;
  return !/[a-z]/.test(name) && (Boolean(paired) || /^(?:=|: +)$/.test(operator));
}

function endOf(lead: string, { operator = '', quote }: Groups, isSetting: boolean): RegExp {
  // The quote may open before the name, as in `"NAME=value"`.
  const opening = quote?.replace(/^[bLNr@]/, '') ?? (/^[=:] ?$/.test(operator) && /\\*["'`]$/.exec(lead)?.[0]);
  if (opening) return new RegExp(raw`(?<!\\)${opening.replaceAll('\\', '\\\\')}|${quote ? '[\\r\\n]' : '\\s|\\\\n'}`);
  if (operator.startsWith('%')) return ENDS.encodedQuery;
  if (operator === '=' && /(?:[?&]|&amp;)$/.test(lead)) return ENDS.query;
  if (operator === '=' && /; ?$/.test(lead)) return ENDS.connectionString;
  if (/(?<!=)>\s*$/.test(operator) && !operator.startsWith(':')) return ENDS.element;
  return isSetting && !/\\n$/.test(lead) ? ENDS.word : ENDS.inline;
}

/** The value at the start of `head`, what ends it, and how it stands there. */
function readValue(head: string, { lead, prefix, keyword, suffix }: Name, groups: Groups) {
  const { quote, paired, below, above, call, spaced } = groups;
  const name = prefix + keyword + suffix;
  const variable = isVariable(name, lead, head, groups);
  const startsLine = Boolean(paired) || LINE_START.test(lead);
  const end = endOf(lead, groups, variable || startsLine);
  const [written = ''] = head.split(end, 1);
  const punctuation = end === ENDS.inline ? /[,;.)\]}]{1,4}$/ : end === ENDS.word && !variable && /[,;]$/;
  const value = (punctuation ? written.replace(punctuation, '') : written).replace(/^(\S{16,}) +$/, '$1');
  const place: Place = {
    name,
    isLiteral: Boolean(quote) || end === ENDS.element,
    followsService: !prefix && (/ API\b/.test(lead) || namesService(/\b[A-Za-z]{4,32}(?= $)/.exec(lead)?.[0] ?? '')),
    isElement: end === ENDS.element && lead.endsWith('<'),
    isVariable: variable,
    isAssigned: /^ +:?= /.test(groups.operator ?? ''),
    isProperty: startsLine && groups.operator === '=',
    isEnvLine: variable && startsLine && groups.operator === '=' && !/[a-z]/.test(name),
    isLine:
      (startsLine || Boolean(spaced?.includes('is'))) && /^(?:[ \t.]*(?:[\r\n]|$)| +#)/.test(head.slice(value.length)),
    isUntyped:
      /^(?::|["'] ?: ?)$/.test(groups.operator ?? '') &&
      /^(?:[\r\n]|$)/.test(head.slice(written.length)) &&
      value === written,
    isLoose: Boolean(
      (spaced && !variable && !(quote && (startsLine || spaced.includes('is')))) ||
      (below && !quote) ||
      above ||
      (call && /[a-z]/.test(name) && !/(?:^|\.)(?:set|with)/.test(name)),
    ),
  };
  return { value, end, isWhole: written.length < HEAD_LENGTH, place };
}

/** A generated value may hold quotes and brackets, so only the line's end shows where it ends. */
function findGeneratedSetting(text: string, index: number, groups: Groups): Finding | undefined {
  const { keyword = '', suffix = '' } = groups;
  REST_OF_LINE.lastIndex = index + keyword.length + suffix.length;
  const word = REST_OF_LINE.exec(text)?.groups?.word;
  if (!word) return undefined;
  const name = nameAt(text, index, groups);
  // A variable's last mark is a part of it, not of a sentence or a list.
  const { value, offset } =
    groups.operator === '=' && /^[A-Z]+$/.test(keyword) && !groups.quote ? { value: word, offset: 0 } : unquoted(word);
  const kind = LINE_START.test(name.lead) && kindOf(name);
  if (!kind || !isGeneratedSetting(value, kind, name.prefix + keyword + suffix)) return undefined;
  const start = REST_OF_LINE.lastIndex - word.length + offset;
  return { label: 'secret', start, end: start + value.length };
}

function isNoName({ lead, prefix, suffix }: Name, { operator = '', spaced }: Groups): boolean {
  // An image's name is followed by its tag, and an ARN's type by a name.
  if (operator === ':') return /\w\/$|:\d{12}:$/.test(lead);
  // The last part of a path, or an id that spells a keyword by chance, may be followed by anything.
  if (spaced) return lead.endsWith('/') || (lead.endsWith('=') && /\d/.test(prefix + suffix));
  // A placeholder in an address, as in `<user>:<password>@<host>`.
  return operator === '>' && /[\w>]:<$/.test(lead);
}

function findNamedValues(text: string, starts: number[]): Finding[] {
  const findings: Finding[] = [];
  for (const match of matchesAt(NAME, text, starts)) {
    const [groups, start]: [Groups, number] = [match.groups ?? {}, NAME.lastIndex];
    const setting = findGeneratedSetting(text, match.index, groups);
    if (setting) {
      findings.push(setting);
      NAME.lastIndex = Math.max(start, setting.end);
      continue;
    }
    const head = text.slice(start, start + HEAD_LENGTH);
    // Only a password can be short or a plain word.
    if (
      !/pass|pw|ps[kw]|secret|auth|(?:key|token)\W{1,5}["']$|token: $/i.test(match[0]) &&
      !/^(?=\S{8})(?:\S{0,40}[\d@#%^*]|[\w+/-]{16}|\w{0,12}[a-z][A-Z]{2})/.test(head)
    )
      continue;
    const name = nameAt(text, match.index, groups);
    const kind = isNoName(name, groups) ? undefined : kindOf(name);
    if (!kind) {
      // The rest of the name may hold another keyword, as `key_file_password` does.
      NAME.lastIndex = match.index + name.keyword.length;
      continue;
    }
    const { value, end, isWhole, place } = readValue(head, name, groups);
    if (isCredential(value, kind, place)) {
      const length = isWhole ? value.length : text.slice(start).search(end);
      NAME.lastIndex = length < 0 ? text.length : start + length;
      findings.push({ label: 'secret', start, end: NAME.lastIndex });
    } else if (!isWhole) NAME.lastIndex += HEAD_LENGTH / 2;
  }
  return findings;
}

export const namedValues: CuedFinder = { cues: KEYWORD_STARTS, find: findNamedValues };
