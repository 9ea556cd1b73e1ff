// Keymaps made for the keys about to be sent, so that the user's layout and Caps Lock play no part.
import { UserError } from '../../system/errors';
import type { Chord } from '../desktop';

/** A key by its Linux input code. */
export interface Key {
  code: number;
  /** Its XKB symbols: plain, then with Shift. */
  symbols: string[];
}

export const MODIFIERS: Record<Chord['modifiers'][number], Key & { name: string; mask: number }> = {
  shift: { code: 42, symbols: ['Shift_L'], name: 'Shift', mask: 1 },
  ctrl: { code: 29, symbols: ['Control_L'], name: 'Control', mask: 4 },
  alt: { code: 56, symbols: ['Alt_L'], name: 'Mod1', mask: 8 },
  meta: { code: 125, symbols: ['Super_L'], name: 'Mod4', mask: 64 },
};

/** Every key that a user may be holding as a modifier. The right-hand ones and Caps Lock, often a Ctrl key, do nothing here. */
export const HOLDABLE_KEYS: Key[] = [
  ...Object.values(MODIFIERS),
  ...[54, 58, 97, 100, 126].map((code) => ({ code, symbols: ['VoidSymbol'] })),
];

const NAMED_KEYS = new Map<string, Key>([
  ['insert', { code: 110, symbols: ['Insert'] }],
  ['\n', { code: 28, symbols: ['Return'] }],
  ['\t', { code: 15, symbols: ['Tab'] }],
  [' ', { code: 57, symbols: ['space'] }],
]);

// Chromium and others also go by a key's place. So a character keeps its own if it can, or borrows a printing key's.
const row = (first: number, keys: string) => [...keys].map((key, index) => [key, first + index] as const);
const PLACES = new Map([
  ...row(2, '1234567890-='),
  ...row(16, 'qwertyuiop[]'),
  ...row(30, "asdfghjkl;'"),
  ...row(44, 'zxcvbnm,./'),
]);

/** XKB counts keys from 8. */
const XKB_OFFSET = 8;

/** Focus is checked between runs, and a program that is slow to read is not flooded. */
const LONGEST_RUN = 128;

const symbolOf = (character: string) => `U${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;

function keyAt(code: number, character: string): Key {
  if (/\p{Cc}|\p{Cs}/u.test(character)) throw new UserError('invalid_input', "Control characters can't be typed.");
  // Terminals bind Ctrl+Shift+V to the capital.
  const shifted = /^[a-z]$/.test(character) ? character.toUpperCase() : character;
  return { code, symbols: [character, shifted].map(symbolOf) };
}

/** The keys for some characters or for a chord's key, in runs that each fit one keymap. */
export function keysFor(characters: readonly string[]): Key[][] {
  const runs: Key[][] = [];
  let run: Key[] = [];
  let keys = new Map<string, Key>();
  let free: number[] = [];
  for (const character of characters) {
    if (run.length === LONGEST_RUN || (free.length === 0 && !keys.has(character))) {
      runs.push((run = []));
      keys = new Map(NAMED_KEYS);
      free = [...PLACES.values()];
    }
    let key = keys.get(character);
    if (!key) {
      const own = free.indexOf(PLACES.get(character) ?? 0);
      const [code = 0] = free.splice(Math.max(own, 0), 1);
      keys.set(character, (key = keyAt(code, character)));
    }
    run.push(key);
  }
  return runs;
}

/** In XKB's text format, with the closing NUL that the protocol asks for. */
export function keymapOf(keys: readonly Key[]): Buffer {
  const modifiers = Object.values(MODIFIERS);
  const all = [...new Set([...HOLDABLE_KEYS, ...keys])];
  return Buffer.from(`xkb_keymap {
xkb_keycodes "claude-utils" {
minimum = 8; maximum = 255;
${all.map(({ code }) => `<K${code}> = ${code + XKB_OFFSET};`).join('\n')}
};
xkb_types "claude-utils" { include "complete" };
xkb_compatibility "claude-utils" { include "complete" };
xkb_symbols "claude-utils" {
${all.map((key) => `key <K${key.code}> { [ ${key.symbols.join(', ')} ] };`).join('\n')}
${modifiers.map(({ name, code }) => `modifier_map ${name} { <K${code}> };`).join('\n')}
};
};\0`);
}
