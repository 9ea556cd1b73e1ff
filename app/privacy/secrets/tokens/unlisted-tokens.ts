// Tokens of services that no table lists. Most are a short prefix and a long random part, or a variable's random value.
import { endingAt, type Finding } from '../rule';
import { encodesText, IDENTIFIER, isFiller, looksRandom, PLAIN_DATA, UUID } from '../values';

/** The random part. In base64 data, a `+` or `/` soon comes beside one. */
const RUN = /(?<![A-Za-z\d+/])[A-Za-z\d]{24,160}(?![A-Za-z\d+/]|=\w)/g;
const MIN_LENGTH = 24;
/** A word that says what it is, as `acme-secret-…` does. */
const DECLARED =
  /^[\w-]{0,40}(?<!(?:cache|public|idempotency)-?)(?:secret|token|key|-access|private|_live|_prod|(?<![a-z])(?:api|pat|sk))[-_](?<body>[\w-]{20,160})$/i;
/** Mailchimp's keys end in their data centre, and Mailgun's in two more groups. */
const KEY_ENDING = /^-us\d\d?\b|^((?:-[\da-f]{8}){2})(?![\w.-])/;
/** Salesforce's, Braintree's and Facebook's tokens have a mark in them that ends a word. */
const KEY_OPENING = /(?:00D[A-Za-z\d]{9,15}!|access_token\$[a-z]{7,10}\$\w{16}\$|\b\d{15,16}\|)$/;
/** Telegram's is a bot's number and then its key, in an address too. */
const botNumberAt = endingAt(/(?<!\d)\d{8,12}:/);
const BOT_KEY = /^AA[\w-]{32,33}(?![\w-])/;
/** MaxMind's, New Relic's, Azure DevOps' and Terraform's have their mark after the start. */
const MARKED_INSIDE =
  /(?<![A-Za-z\d])(?:[A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk|[a-z\d]{36}NRAL|[A-Za-z\d]{76}AZDO[A-Za-z\d]{4}|[A-Za-z\d]{14}(?=\.atlasv1\.)[\w.=-]{40,200})(?!\w)/;
/** Azure's keys are base64 with the service's mark near their end. */
const AZURE_KEY =
  /(?<![\w+/-])[\w+/-]{33,76}(?:JQQJ99[\w+/]{22,30}|(?:\+A(?:Sb|Eh|Rm|CR|St|Ba|MC)|AzCa|AzFu|AzSe|AIoT|ACDb|APIM)[\w+/-]{6})={0,2}(?![\w+/-])/;
const FILE_NAME = /^[\w-]*\.[a-z]{2,5}\b/;
const FURTHER_PARTS = /^(?:[\w.-]*\w)?={0,2}/;
const prefixAt = endingAt(/(?<![\w+/.\\-])[A-Za-z][A-Za-z\d]{0,11}(?:\.v\d)?(?:[_-][A-Za-z\d]{1,12}){0,2}[_-]/);
const variableAt = endingAt(/(?<![\w.-])[A-Za-z](?:[\w.-]{1,40}|(?= = ))(?:["']? ?[:=] ?| )["']?/);
const CREDENTIAL_PREFIX = /(?:^|[_-])(?:[sa]k|pat|api|key|tok|tkn|token|secret|auth|live)[_-]/i;
/** Identifiers of objects, such as Stripe's, are shorter. */
const MIN_OPAQUE_LENGTH = 30;

/** Neither a hash nor text in base64. */
const isOpaque = (run: string) =>
  run.length >= MIN_OPAQUE_LENGTH &&
  /[g-z]/i.test(run.slice(2)) &&
  !encodesText(run) &&
  !PLAIN_DATA.test(run) &&
  !/^(?:Qm|baf|bc1|AAAA)/.test(run);

const isDeclaredBody = (body: string) =>
  UUID.test(body) ||
  (/[A-Za-z\d]{12}|^(?:[A-Z\d]{4,8}(?:-|$)){4}/.test(body) && /(?:\d\D*){3}/.test(body) && looksRandom(body));

/** `word` stands at `wordStart` in `text`. */
export function findUnlistedTokens(text: string, wordStart: number, word: string): Finding[] {
  const findings: Finding[] = [];
  const botKey = word.startsWith('AA') && BOT_KEY.exec(word)?.[0];
  const bot = botKey && botNumberAt(text, wordStart)?.[1];
  if (bot && !isFiller(botKey))
    return [{ label: 'Telegram token', start: wordStart - bot.length, end: wordStart + botKey.length }];
  const opening =
    /[!$|]/.test(text.charAt(wordStart - 1)) && KEY_OPENING.exec(text.slice(Math.max(0, wordStart - 48), wordStart));
  // A table has numbers before bars too.
  if (opening && !isFiller(word) && (!opening[0].endsWith('|') || (word.length === 27 && looksRandom(word))))
    return [{ label: 'secret', start: wordStart - opening[0].length, end: wordStart + word.length }];
  const isMarked = word.length >= 40 && /_mmk|NRAL|atlasv1|JQQJ|A[CIPZz][A-Zo]|\+A/.test(word);
  const marked = isMarked && (MARKED_INSIDE.exec(word) ?? AZURE_KEY.exec(word));
  if (marked && !isFiller(marked[0])) {
    findings.push({
      label: 'API key',
      start: wordStart + marked.index,
      end: wordStart + marked.index + marked[0].length,
    });
  }
  const declared = DECLARED.exec(word)?.groups?.body;
  if (declared && isDeclaredBody(declared)) {
    findings.push({ label: 'API key', start: wordStart + word.length - declared.length, end: wordStart + word.length });
  }
  for (let match; word.length >= MIN_LENGTH && (match = RUN.exec(word));) {
    const [run, start, end] = [match[0], wordStart + match.index, wordStart + RUN.lastIndex];
    const ending = run.length === 32 && KEY_ENDING.exec(text.slice(end, end + 20));
    if (ending) findings.push({ label: 'API key', start, end: end + (ending[1]?.length ?? 0) });
    const prefix = prefixAt(text, start)?.[1];
    if (!(isOpaque(run) || (prefix && CREDENTIAL_PREFIX.test(prefix)))) continue;
    const name = prefix ? text.slice(Math.max(0, start - prefix.length - 12), start) : variableAt(text, start)?.[1];
    // The rule for headers gives a bearer's token a better label.
    if (!name || /^bearer $/i.test(name) || IDENTIFIER.test(name)) continue;
    if (!/\d|(?:[a-z][A-Z]{2}.*){2}/.test(run) || FILE_NAME.test(text.slice(end, end + 64)) || !looksRandom(run))
      continue;
    const further = FURTHER_PARTS.exec(text.slice(end, end + 1024))?.[0].length ?? 0;
    findings.push({ label: prefix ? 'API key' : 'secret', start: start - (prefix?.length ?? 0), end: end + further });
  }
  return findings;
}
