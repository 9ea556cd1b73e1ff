// The values that training texts are filled with.
import { readFileSync } from 'node:fs';
import { ALPHANUMERIC, BASE64, DIGITS, HEX, LETTERS } from '../secret-samples';
import { DEBIAN_GENERATORS, EFF_WORDS, PUNCTUATION, SEEDED_GENERATORS } from '../secret-generators';

let state = 1;
/** Seeded, and quick enough for each step of the training. */
export const chance = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
export const between = (least: number, most: number) => least + Math.floor(chance() * (most - least + 1));
export const oneOf = <Item>(items: ArrayLike<Item>) => items[between(0, items.length - 1)];
const drawn = (length: number, alphabet: string) => Array.from({ length }, () => oneOf(alphabet)).join('');

const ALPHABETS = {
  hex: HEX,
  HEX: HEX.toUpperCase(),
  digits: DIGITS,
  lower: LETTERS.slice(26) + DIGITS,
  UPPER: LETTERS.slice(0, 26) + DIGITS,
  alnum: ALPHANUMERIC,
  url: `${ALPHANUMERIC}_-`,
};

/** A shape is `uuid`, `UUID`, an alphabet and a length as in `hex40`, or a count of bytes as in `base64_32`. */
function ofShape(shape: string): string {
  if (shape === 'UUID') return ofShape('uuid').toUpperCase();
  if (shape === 'uuid') return 'hhhhhhhh-hhhh-4hhh-ahhh-hhhhhhhhhhhh'.replace(/h/g, () => oneOf(HEX));
  const [, alphabet, length] = /^(base64_|\D+)(\d+)$/.exec(shape) ?? [];
  if (alphabet === 'base64_') return Buffer.from(drawn(Number(length) * 2, HEX), 'hex').toString('base64');
  if (!ALPHABETS[alphabet]) throw new Error(`"${shape}" is no shape.`);
  return drawn(Number(length), ALPHABETS[alphabet]);
}

const WORDS = readFileSync(EFF_WORDS, 'utf8').trim().split('\n');
/** People favour these. */
const FAVOURITES = `spring summer autumn winter monday friday january october welcome letmein qwerty dragon monkey tiger
  shadow master admin secret password pass hello love sunshine coffee rocket falcon orange purple london berlin paris
  oscar charlie bella max lucky hunter ninja soccer hockey star blue green red river ocean`.split(/\s+/);
const capital = (word: string) => word[0].toUpperCase() + word.slice(1);
const word = () => oneOf(chance() < 0.2 ? FAVOURITES : WORDS);
const disguised = (plain: string) =>
  plain.replace(/(?<!^)[aeios]/g, (letter) =>
    chance() < 0.7 ? oneOf({ a: '4@', e: '3', i: '1', o: '0', s: '5$' }[letter]) : letter,
  );
const number = () =>
  oneOf([between(1970, 2030), between(2010, 2030), between(1, 99), between(10, 99), between(100, 9999), 123]);
const sign = () => oneOf('!!!!@#$%&*?');

function chosenPassword(): string {
  const stem = oneOf([
    word,
    () => capital(word()),
    () => capital(word()),
    () => capital(anyName()),
    () => capital(word()) + capital(word()),
    () => capital(word()) + oneOf('._-!@#&') + oneOf([word(), capital(word())]),
    () => oneOf(['My', 'my', 'ILove', 'ilove', 'The']) + oneOf([word(), capital(word())]),
    () => word() + oneOf(['', '-', '_']) + word(),
    () => disguised(capital(word())),
    () => oneOf([disguised(word()), word()]).toUpperCase(),
    () => oneOf(WORDS) + oneOf(WORDS),
    () =>
      disguised(oneOf([word(), capital(word())])) +
      oneOf(['', '-', '_', '!']) +
      oneOf([disguised, String])(capital(word())),
  ])();
  const password =
    stem +
    oneOf([
      /\d/.test(stem) ? '' : `${number()}`,
      `${number()}`,
      `${number()}`,
      number() + sign(),
      sign() + number(),
      oneOf('._-') + number(),
      number() + sign() + word(),
    ]);
  return password.length < 7 ? chosenPassword() : password;
}

const passphrase = () => {
  const words = Array.from({ length: between(3, 6) }, () => oneOf(WORDS));
  return (
    (chance() < 0.3 ? words.map(capital) : words).join(oneOf('----._')) +
    oneOf(['', '', between(0, 9), `-${between(1, 99)}`])
  );
};

const generated = Object.values({ ...SEEDED_GENERATORS, ...DEBIAN_GENERATORS }).flatMap((generate) => generate(1500));
const withSigns = () => {
  const signs = oneOf(['!@#$%^&*', '._~-', '!@#%^*_+-', drawn(6, PUNCTUATION.replace(/["'`\\]/g, ''))]);
  return drawn(between(10, 24), ALPHANUMERIC + signs + oneOf(['', signs]));
};

export const anyKey = (): string =>
  oneOf([
    () => ofShape(`hex${oneOf([20, 24, 32, 32, 32, 40, 48, 64])}`),
    () => ofShape(`${oneOf(['alnum', 'alnum', 'url'])}${between(14, 48)}`),
    () => ofShape(`${oneOf(['alnum', 'url'])}${between(16, 100)}`),
    () => ofShape(`${oneOf(['lower', 'lower', 'UPPER'])}${between(16, 44)}`),
    () => ofShape(`base64_${oneOf([12, 16, 18, 20, 24, 32, 48])}`),
    () => drawn(between(20, 44), BASE64),
  ])();

export const anyPassword = (): string =>
  oneOf([
    chosenPassword,
    chosenPassword,
    chosenPassword,
    chosenPassword,
    chosenPassword,
    withSigns,
    withSigns,
    () => oneOf(generated),
    () => oneOf(generated),
    anyKey,
    anyKey,
    passphrase,
  ])();

export const anyId = (): string =>
  ofShape(
    oneOf([
      'uuid',
      'uuid',
      'hex12',
      'hex16',
      'hex24',
      'hex32',
      'hex40',
      'lower12',
      'lower25',
      'UPPER10',
      'UPPER20',
      'alnum20',
    ]),
  );

export const anyHandle = (): string =>
  oneOf([word(), word(), oneOf(LETTERS.slice(26)) + word(), `${word()}_${word()}`, word() + capital(word())]) +
  oneOf([between(1, 99), between(1, 99), `0${between(1, 9)}`, between(1970, 2005)]);

/** Products, plans and events are named so. */
const anyLabel = () =>
  capital(oneOf([oneOf(WORDS), oneOf(WORDS), anyName()])) +
  oneOf([between(2015, 2030), between(2, 24), between(100, 999)]);

/** A service or a person that no dictionary has. */
const anyName = () =>
  Array.from(
    { length: between(2, 3) },
    () => oneOf('bdfgklmnprstvz') + oneOf('aeiou') + oneOf(['', 'n', 'r', 'x', 'l']),
  ).join('');

const SLOTS = {
  password: anyPassword,
  chosen: chosenPassword,
  generated: () => oneOf(generated),
  joined: () => `${oneOf(['my', '', 'ilove'])}${oneOf(WORDS)}${oneOf(WORDS)}`,
  jumble: () =>
    Array.from({ length: between(6, 9) }, () => oneOf(LETTERS))
      .join('_')
      .replace(/_/g, () => oneOf('()[]{}<>$#%&')),
  key: anyKey,
  handle: anyHandle,
  label: anyLabel,
  word: () => oneOf(WORDS),
  Word: () => capital(oneOf(WORDS)),
  name: anyName,
  Name: () => capital(anyName()),
  NAME: () => anyName().toUpperCase(),
  noise: () => drawn(between(6, 10), ALPHANUMERIC + PUNCTUATION + oneOf(['', PUNCTUATION])),
};

export const ofSlot = (slot: string): string => SLOTS[slot]?.() ?? ofShape(slot);
