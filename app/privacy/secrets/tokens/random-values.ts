// Random words that no secret's name is joined to. The less a word differs from a hash or an id, the more has to be beside it.
import { endingAt, type Finding } from '../rule';
import {
  BRANCH,
  changesOfKind,
  encodesText,
  HASHED,
  IDENTIFIER,
  looksRandom,
  NAMED_HASH,
  PLAIN_DATA,
  PUBLIC_DATA,
  UUID,
} from '../values';
import { isGibberish, lacksWords } from '../words/ordinary-words';

/** The word without a `NAME=` in front or a full stop behind. */
const VALUE = /^(?=\D*\d)([\w.-]{1,40}=(?!=|$))?([\w+/-][\w+/.~-]{18,2000}[\w+/-]={0,2})\.?$/;
/** A part of a hash or an address follows other marks. */
const borderAt = endingAt(/^|[\s"'`=(>]|\d{8}:|[A-Za-z]{3}(?<!http|https):/);
const lastNameAt = endingAt(/[\w.-]{0,40}\W{0,8}/);
/** The first look at what is before a word, which passes over the ids in a log. */
const MAY_TELL = /secret|token|password|credential|key|private|access|["']$/i;
const SECRET_WORD =
  /(?:[Ss]ecret|(?<!\/\w+\/)[Tt]oken|[Pp]assword|[Cc]redentials?|(?:[Aa]pi|API|[Aa]ccess|[Mm]y)[ _-]?[Kk]ey|SECRET|TOKEN|PASSWORD|PRIVATE|ACCESS|(?<!\w )[A-Z]\w+-Key(?!-)|KEY)(?![a-z])(?<gap>.{1,24}\s{0,4}|[a-z ]{1,40}:\s{1,4})$/;
/** Services whose keys are hex or UUIDs. A name that goes on, such as `heroku_app`, is about something else. */
const serviceAt = endingAt(
  /\b(?:algolia|blazemeter|bugsnag|cloudflare|cloudsmith|codacy|codeclimate|codecov|datadog|heroku|hubspot|mailgun|newrelic|pinecone|postmark|rollbar|saucelabs|snyk|sonar(?:qube|cloud)?|travis|twilio|wandb)(?: login |["']? ?[:=] ?| )["']?/i,
);
/** Well-known services, as all of a setting's name. Hosts of code are left out, since a commit follows theirs. */
const knownServiceAt = endingAt(
  /(?<![\w./@-])(?:airtable|algolia|amplitude|asana|bitly|bugsnag|cloudflare|codeclimate|codecov|coinbase|datadog|digitalocean|discord|dropbox|facebook|flickr|foursquare|heroku|hubspot|instagram|intercom|linkedin|linode|mailchimp|mailgun|mailjet|mixpanel|newrelic|okta|openai|openweather(?:map)?|pagerduty|paypal|rollbar|sendgrid|sentry|shodan|shopify|slack|spotify|stripe|telegram|trello|twilio|twitch|twitter|virustotal|youtube|zendesk)["']? ?[:=] ?["']?/i,
);
/** A comment or a heading about a secret, on the line above. */
const CUE_ABOVE =
  /(?:^|\n)(?!.*(?:hash|sha\d|sum\b|digest|public|\bids?\b)).*\b(?:secret|token|password|credential|api.?key)s?\b.*(?:\r?\n){1,2}[ \t]*$/i;
/** The first or second argument of what opens an API: `new AcmeClient("…")`, `acme.init("…")`. */
const CLIENT =
  /(?:Client|A[Pp][Ii]|SDK|Bot|\.(?:client|init|initialize|configure|setup))\((?:["']?\w{1,40}["']?, )?["']$/;
/** A short prefix and then hex, a UUID or base64, which has no `_` or `-` of its own. */
const PREFIXED =
  /^(?<prefix>[a-z]{2,12}(?:_[a-z\d]{1,8}){0,2}|[A-Z]{2,6})(?:_(?:[\da-f]{32,128}|[\da-f-]{36})|-(?:(?<=[A-Z]-)[\da-f]{32}|(?!.{64}$)[\da-f]{48,128}))$|^[A-Za-z][\w.-]{1,24}[_.-](?<base64>[A-Za-z\d+/]{40,}=*)$/;
/** Short names that hold a key only when they are all of the name. */
const keyNameAt = endingAt(/(?<![\w.-])(?:sk|priv|licen[cs]e|hmac|pepper|access|refresh)["']? ?[:=] ?["']?/i);
const KEY_COMMENT = /^["']?[,;]? {1,8}(?:#|\/\/) ?(?:\w{1,12} ){0,2}(?:secret|token|password|api.?key)\b/i;
const nameAt = endingAt(/(?<![\w./-])(?<name>[A-Za-z][\w.-]{0,40})["']? ?[:=] ?["']?/);
/** The first part of a token that has a colon in it: a bot's or an account's number, or more random letters. */
const accountAt = endingAt(/\b(?:\d\/)?\d{8,20}:|(?<=["'= ])[\w-]{11,22}:/);
const settingAt = endingAt(/(?:^|\n)[ \t]{0,60}(?:export )?[\w-]{1,60} ?= ?["']?/);

function accountBefore(before: string): string {
  const account = (before.endsWith(':') && accountAt(before, before.length)?.[1]) || '';
  return /^[\d/]+:$/.test(account) || (/[A-Z]/.test(account) && isGibberish(account)) ? account : '';
}

/** With capitals and digits, as only a generator or base64 writes, and no text in base64. */
const isOpaque = (value: string) =>
  value.length >= 30 &&
  /[G-Z]/.test(value) &&
  !BRANCH.test(value) &&
  !NAMED_HASH.test(value) &&
  changesOfKind(value) * 5 >= value.length &&
  (/[g-z]/.test(value) || value.length >= 52) &&
  !encodesText(value);

/** Long names have digits too, but far more small letters in a row than chance gives. */
const isNameInCode = (value: string) =>
  /^[\w.]+$/.test(value) &&
  /[g-z]/.test(value) &&
  /[A-Z]/.test(value) &&
  value.replace(/[a-z]{3,}/g, '').length < value.length * 0.65 &&
  !(/[A-Za-z\d]{32}/.test(value) && changesOfKind(value) >= 10 && lacksWords(value));

/** Objects' ids have prefixes too, so two letters, or a UUID after them, count only when copied alone. */
function isKeyPrefix(prefix: string, value: string, around: string): boolean {
  if (IDENTIFIER.test(prefix)) return false;
  const isAlone = !around.trim();
  return (isAlone && prefix.length === 2) || (!HASHED.test(prefix) && (isAlone || /[\da-f]{32}$/.test(value)));
}

/** Whether the words before it say that it is secret. */
function isAnnounced(value: string, before: string, after: string): boolean {
  if (CLIENT.test(before)) return true;
  const gap = SECRET_WORD.exec(before)?.groups?.gap;
  if (!gap || (UUID.test(value) && /[a-z]/i.test(gap))) return false;
  // In a log of commits, a hash and its subject follow any other subject.
  if (/^[\da-f]{40}$/.test(value) && /^ [a-z]{4}[^:=]*\n$/i.test(gap) && /^ \w/.test(after)) return false;
  // A later argument or clause is about something else, unless it is a call such as `equalTo("…")`.
  return /\d/.test(value) && !/[(;,]\s(?!\w+\(["']$)|\b(?:for|of|by|from|in|at)\b/.test(gap);
}

/** Whether its own form says so, where it stands. */
function hasKeyForm(value: string, before: string, after: string): boolean {
  if (keyNameAt(before, before.length) || KEY_COMMENT.test(after)) return true;
  if (/^[\da-f-]{32,40}$/.test(value) && serviceAt(before, before.length)) return true;
  if (PLAIN_DATA.test(value)) return false;
  const { prefix, base64 } = PREFIXED.exec(value)?.groups ?? {};
  if (prefix) return isKeyPrefix(prefix, value, before + after);
  if (base64 && isOpaque(base64)) return true;
  const account = accountBefore(before);
  const name = nameAt(before, before.length - account.length)?.groups?.name;
  if (account && name && /^[\da-f]{32}$/.test(value)) return !IDENTIFIER.test(name) && !HASHED.test(name);
  // Data in base64 goes on over many lines.
  if (isOpaque(value))
    return name
      ? value.length <= 200 || !/[+/=]/.test(value)
      : !/[+/=]/.test(value) && /^.{0,59}$|^.{77}|[._-]/.test(value) && !/[\w+/]{24}\W{1,16}$/.test(before);
  // A setting on a line of its own. Hex of 40 or 64 digits is nearly always a hash, and of 24 a MongoDB id.
  return (
    settingAt(before, before.length) !== null &&
    /^["']?(?:[\r\n]|$)/.test(after) &&
    /^(?!.{40}$|.{64}$|[\da-f]{24}$)[A-Za-z\d]{24,96}$/.test(value) &&
    /\d/.test(value) &&
    !HASHED.test(name ?? 'key')
  );
}

function isNamedAsId(value: string, before: string): boolean {
  const lastName = lastNameAt(before, before.length)?.[1] ?? '';
  // The last word of a name has the say, as in `stockdataPRIVATE`.
  if (IDENTIFIER.test(lastName) && !/(?:SECRET|PRIVATE)\W*$/.test(lastName)) return true;
  return /base64|atob/i.test(lastName) || IDENTIFIER.test(/^[a-z]{2,12}[_-]/.exec(value)?.[0] ?? '');
}

/** Without quotes, 40 digits are as likely the commit of that service's library. */
const isServiceKey = (value: string, before: string) =>
  knownServiceAt(before, before.length) !== null &&
  /^[\da-f]{32,128}$/i.test(value) &&
  (value.length !== 40 || /["']$/.test(before));

const isAloneUnderCue = (value: string, before: string, after: string) =>
  /^(?:[\r\n]|$)/.test(after) && /\n[ \t]*$/.test(before) && CUE_ABOVE.test(before) && isOpaque(value);

/** A log may have an id on each line, so the checks that rule out most come first. */
function isCredential(value: string, before: string, after: string): boolean {
  if (isServiceKey(value, before)) return looksRandom(value);
  if (isAloneUnderCue(value, before, after) && !PUBLIC_DATA.test(value) && lacksWords(value)) return true;
  if (isNamedAsId(value, before) && !(before.includes(',', before.length - 3) && CLIENT.test(before))) return false;
  const mayTell = MAY_TELL.test(before);
  const isNumber = mayTell && /^\d+$/.test(value) && /(?:secret|token|api_?key)(?: -)? {1,4}$/i.test(before);
  if (!isNumber && !(mayTell && isAnnounced(value, before, after)) && !hasKeyForm(value, before, after)) return false;
  // Other rules give a better label to what follows a scheme.
  if (/(?:bearer|basic|authorization\W{1,8}\w+) $/i.test(before)) return false;
  if (PUBLIC_DATA.test(value) || /(?:public|cache|host|foreign|primary|idempotency).?key/i.test(before)) return false;
  return isNumber || (looksRandom(value) && !isNameInCode(value));
}

/** `word` stands at `wordStart` in `text`. */
export function findRandomValue(text: string, wordStart: number, word: string): Finding[] {
  const match = VALUE.exec(word);
  const [start, value] = [wordStart + (match?.[1]?.length ?? 0), match?.[2]];
  if (!value || !borderAt(text, start)) return [];
  const [before, end] = [text.slice(Math.max(0, start - 64), start), start + value.length];
  if (!isCredential(value, before, text.slice(end, end + 48))) return [];
  return [{ label: 'secret', start: start - accountBefore(before).length, end }];
}
