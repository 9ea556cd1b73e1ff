// Texts whose credentials are known, from three kinds of source.
import { readFileSync } from 'node:fs';
import { anyHandle, anyId, anyKey, anyPassword, between, chance, ofSlot, oneOf } from './values';

export interface Labelled {
  text: string;
  secrets: string[];
}

/** Templates are parted by `%%`. A slot is a shape, as in `«hex40»`, or a secret: `«!password»`, `«!key»`, `«!prefix_|hex32»`. */
export const templatesIn = (path: string | URL) =>
  readFileSync(path, 'utf8')
    .trim()
    .split(/\n%%(?:\n|$)/)
    .filter(Boolean);

export function filled(template: string): Labelled {
  const secrets: string[] = [];
  const text = template.replace(/«(!?)(?:([^«»]*)\|)?(\w+)»/g, (_, isSecret, prefix = '', slot) => {
    const value = prefix + ofSlot(slot);
    if (isSecret) secrets.push(value);
    return value;
  });
  return { text, secrets };
}

const { raw } = String;
/** The ways in which docs and scripts show where a value goes. */
const standIn = (name: string) =>
  raw`<[\w -]{0,24}(?:${name})(?:[ _-]here)?>(?![^<\n]*</|\s*$(?<=^\s*<\w+>\s*))|\$?\{\{ ?[\w.]{0,32}(?:${name}) ?\}\}|\$\{\w{0,24}(?:${name})\}|\$[a-z]{1,12}_\w{0,16}(?:${name})\b(?! ?[=;)])|(?<![\w$-])(?:your|my(?!sql)|some|super|strong)[_-]?(?:[a-z]{2,9}[_-]?)??(?:${name})(?:[_-]?here|\d{0,3})\b(?!["']? ?[:=(/.]|[_-])`;
const STAND_INS: [RegExp, () => string, isSecret: boolean][] = [
  [
    new RegExp(
      raw`${standIn('pass(?:w(?:or)?d|phrase)?|psk')}|(?<![\w-])(?:change[_-]?(?:me|it)|s3cr3t|hunter2|p[a@]ssw0rd|(?:password|secret|admin)123|letmein|topsecret)\b|(?<=\b(?:user(?:name)?|admin|root|alice|bob|foo|guest)\d?(?:[:;%]|["'], ?["']))(?:pass(?:word)?|secret)\d?\b(?![:=])`,
      'gim',
    ),
    anyPassword,
    true,
  ],
  [
    new RegExp(standIn('token|secret|(?:api|secret|license|auth|shared|encryption|master)[ _-]?key'), 'gim'),
    anyKey,
    true,
  ],
  [new RegExp(standIn('[ _-]id|uuid|hash|commit|digest|fingerprint|serial'), 'gim'), anyId, false],
  [new RegExp(standIn('user(?:name)?|host(?:name)?|bucket|project|database'), 'gim'), anyHandle, false],
];

/** Up to three lines above a place and one below, as somebody might copy them. */
export function linesAround(text: string, start: number, end: number): [number, number] {
  let [from, to] = [start + 1, end - 1];
  for (let lines = chance() < 0.4 ? 1 : between(2, 4); lines > 0 && from > 0; lines--)
    from = text.lastIndexOf('\n', from - 2) + 1;
  for (let lines = between(1, 2); lines > 0 && to < text.length; lines--)
    to = (text.indexOf('\n', to + 1) + 1 || text.length + 1) - 1;
  return [Math.min(start, Math.max(from, start - 400)), Math.min(to, end + 200)];
}

/** Each place where a real file has a stand-in, with a value put there. */
export function* withStandInsFilled(file: string): Generator<Labelled & { line: string }> {
  for (const [pattern, make, isSecret] of STAND_INS) {
    for (const { 0: standIn, index } of file.matchAll(pattern)) {
      const [from, to] = linesAround(file, index, index + standIn.length);
      const [before, after, value] = [file.slice(from, index), file.slice(index + standIn.length, to), make()];
      yield {
        text: before + value + after,
        secrets: isSecret ? [value] : [],
        line: before.slice(before.lastIndexOf('\n') + 1).trim() + standIn,
      };
    }
  }
}

/** Where nothing speaks of secrets, a hash, a UUID or a few stray signs are ordinary, whatever word they follow. */
export function* withIdsPutIn(file: string): Generator<string> {
  const values = [...file.matchAll(/(?<=[ /]|[:=] ?["']?)[a-z\d]{2,}\b/g)];
  if (values.length === 0 || chance() > 0.6) return;
  const { 0: value, index } = oneOf(values);
  const [from, to] = linesAround(file, index, index + value.length);
  const id = ofSlot(
    oneOf(['uuid', 'uuid', 'UUID', 'hex12', 'hex16', 'hex24', 'hex32', 'hex32', 'hex40', 'hex40', 'hex64', 'noise']),
  );
  const text = file.slice(from, index) + id + file.slice(index + value.length, to);
  if (!/pass|pw|secret|key|token|auth|cred/i.test(text)) yield text;
}

const LOG_LEADS = [
  '2027-01-«digits2»T09:«digits2»:«digits2»Z INFO ',
  '2027-01-02 «digits2»:«digits2»:00,«digits3» WARN [«label»@«digits3»] - ',
  'Jan  2 «digits2»:«digits2»:00 «handle» app[«digits4»]: ',
  '[«digits2»:«digits2»:00] DEBUG [req-«uuid» «hex32» «hex32»] ',
  'time=«digits2»:«digits2»:00 level=error trace=«hex32» msg=',
  '«digits2»:«digits2»:00.«digits3» [main] INFO «hex16» "GET /v1/«hex32»/items HTTP/1.1" 200 ',
];

export const asLogged = (template: string) => template.replace(/^/gm, () => oneOf(LOG_LEADS));

/** The ways in which a text is passed on. */
export const wrapped = (template: string) =>
  oneOf([
    () => JSON.stringify({ [oneOf(['text', 'message', 'body', 'content'])]: template }),
    () => template.replace(/^/gm, oneOf(['> ', '    ', '+', '- '])),
    () => `<p>${template}</p>`,
    () => `Hi «Word»,\nthe «word» is attached.\n${template}\n\nThanks, «Word»`,
    () => `${template}\n${oneOf(['Let me know if it works.', 'See you tomorrow', 'Can you take a look?'])}`,
  ])();
