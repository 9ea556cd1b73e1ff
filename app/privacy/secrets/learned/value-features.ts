// What the model sees of a value itself.
import { changesOfKind, encodesText, HASH_OR_UUID, UUID } from '../values';
import { leadingWordOf } from '../words/disguises';
import { isCommonInCode, isOrdinaryWord } from '../words/ordinary-words';
import { topicsOf } from './topics';

const HEAD_LENGTH = 48;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|./g;
const ALPHABETS = Object.entries({
  uuid: UUID,
  hex: /^[\da-f]+$/,
  HEX: /^[\dA-F]+$/,
  lower: /^[\da-z]+$/,
  upper: /^[\dA-Z]+$/,
  mixed: /^[\da-z]+$/i,
  url: /^[\w-]+$/,
  base64: /^[\da-z+/]+=*$/i,
  path: /^[\w./-]+$/,
  any: /./,
});

const alphabetOf = (value: string) => ALPHABETS.find(([, pattern]) => pattern.test(value))?.[0];
/** Finer for small numbers than for large ones. */
const sizeClass = (number: number) => Math.round(Math.log2(number + 1) * 2.5);
const tenths = (part: number, whole: number) => Math.round((part * 10) / whole);

/** What kind of piece it is, without its spelling. */
function kindOf(piece: string): string {
  if (/\d/.test(piece)) return /^(?:19|20)\d\d$/.test(piece) ? 'year' : `0${Math.min(piece.length, 6)}`;
  if (!/[a-z]/i.test(piece)) return piece;
  const letterCase = /^[a-z]/.test(piece) ? 'a' : /[a-z]/.test(piece) ? 'Aa' : 'A';
  if (piece.length < 3) return letterCase;
  const use = isCommonInCode(piece) ? 'common' : isOrdinaryWord(piece) ? 'rare' : 'none';
  return `${letterCase}${use}${piece.length > 3 ? '' : 3}`;
}

function isDisguisedWord(value: string): boolean {
  const plain = leadingWordOf(value);
  const startsAt = (length: number) =>
    /[^a-z]/i.test(value.slice(0, length - 1)) && isOrdinaryWord(plain.slice(0, length));
  return [...plain].some((_, at) => at >= 4 && startsAt(at + 1));
}

export function valueFeatures(value: string): string[] {
  const head = value.slice(0, HEAD_LENGTH);
  const alphabet = alphabetOf(value);
  const size = [`length ${alphabet} ${sizeClass(value.length)}`, `exactly ${alphabet} ${value.length}`];
  // Its digits are chance, and must not tip the scale.
  if (HASH_OR_UUID.test(value.toLowerCase())) return ['hash', `hash ${alphabet}`, `hash ${value.length}`, ...size];
  const pieces: string[] = head.match(PIECE) ?? [];
  const kinds = pieces.map(kindOf);
  const words = pieces.filter((_, index) => /(?:common|rare)$/.test(kinds[index] ?? ''));
  const outline = ['^', ...kinds, '$'];
  const [core = ''] = value.match(/[a-z\d]+/gi)?.sort((a, b) => b.length - a.length) ?? [];
  const signs = new Set(head.replace(/[a-z\d]/gi, ''));
  const inWords = tenths(words.join('').length, head.length);
  const changes = tenths(changesOfKind(head), head.length);
  const cases = [/[a-z]/, /[A-Z]/, /\d/].map((kind) => Number(kind.test(head))).join('');
  // A random value's pieces say nothing one by one, and would drown the rest.
  const shortOutline = pieces.length > 8 ? [...outline.slice(0, 4), '…', ...outline.slice(-3)] : outline;
  return [
    `alphabet ${alphabet} ${cases}`,
    ...size,
    `changes ${changes} ${cases}`,
    `in words ${inWords} ${sizeClass(head.length) >> 1}`,
    `mix ${inWords >> 1} ${changes} ${Math.min(signs.size, 3)}`,
    `pieces ${sizeClass(pieces.length)} ${tenths(pieces.length, head.length)}`,
    `distinct ${tenths(new Set(head).size, head.length)} ${sizeClass(head.length) >> 1}`,
    `digits ${tenths(head.replace(/\D/g, '').length, head.length)} ${cases}`,
    `longest ${sizeClass(core.length)} ${inWords >> 2}`,
    `core ${alphabetOf(core)} ${sizeClass(core.length)} ${core === value}`,
    ...topicsOf(words.join(' ').toLowerCase()).map((topic) => `topic ${topic}`),
    `signs ${signs.size} ${inWords >> 2}`,
    `outline ${shortOutline.join(' ')}`,
    `prefix ${/^\W?[a-z\d]{1,10}[_.:-]|^\W?[a-z]{2,10}|^.{3}/.exec(value)?.[0]}`,
    `suffix ${/\W[a-z]{1,5}\W?$/.exec(value)?.[0]}`,
    ...(encodesText(value) ? ['encodes text'] : []),
    ...(isDisguisedWord(head) ? ['disguised'] : []),
    ...[...signs].map((sign) => `sign ${sign}`),
    ...shortOutline.slice(1).map((kind, index) => `run ${shortOutline[index]} ${kind}`),
    ...shortOutline.slice(2).map((kind, index) => `run ${shortOutline[index]} ${shortOutline[index + 1]} ${kind}`),
    ...(pieces.length > 8 ? words : pieces)
      .filter((piece) => piece.length > 1)
      .map((piece) => `piece ${piece.toLowerCase()}`),
  ];
}
