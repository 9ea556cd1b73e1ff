// A keymap of our own, so that the user's layout and Caps Lock play no part. X11 programs fetch a keymap some time
// after the keys that use it, so it stays the same as far as it can: US ASCII, with other characters added on level 3.
import { UserError } from '../../system/errors';
import type { Chord } from '../desktop';

/** A key by its Linux input code, and the modifier mask to press it under. */
export interface Stroke {
  code: number;
  mask: number;
}

/** Strokes, and the keymap that gives them their meaning. */
export interface Run {
  keymap: Buffer;
  strokes: Stroke[];
}

export const MASKS: Record<Chord['modifiers'][number], number> = { shift: 1, ctrl: 4, alt: 8, meta: 64 };
const LEVEL_3_MASK = 128;

const row = (first: number, plain: string, shifted: string) =>
  [...plain].map((character, index) => ({ code: first + index, levels: [character, shifted.charAt(index)] }));

const PRINTING_KEYS = [
  ...row(2, '1234567890-=', '!@#$%^&*()_+'),
  ...row(16, 'qwertyuiop[]', 'QWERTYUIOP{}'),
  ...row(30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
  ...row(43, '\\zxcvbnm,./', '|ZXCVBNM<>?'),
];

const NAMED_KEYS = [
  { name: '\t', code: 15, symbol: 'Tab' },
  { name: '\n', code: 28, symbol: 'Return' },
  { name: ' ', code: 57, symbol: 'space' },
  { name: 'insert', code: 110, symbol: 'Insert' },
];

/** Never pressed: they give the masks their meaning. */
const MODIFIER_KEYS = [
  { code: 42, symbol: 'Shift_L', modifier: 'Shift' },
  { code: 29, symbol: 'Control_L', modifier: 'Control' },
  { code: 56, symbol: 'Alt_L', modifier: 'Mod1' },
  { code: 125, symbol: 'Super_L', modifier: 'Mod4' },
  { code: 100, symbol: 'ISO_Level3_Shift', modifier: 'Mod5' },
];

const FIXED_STROKES = new Map<string, Stroke>([
  ...NAMED_KEYS.map(({ name, code }) => [name, { code, mask: 0 }] as const),
  ...PRINTING_KEYS.flatMap(({ code, levels }) =>
    levels.map((character, level) => [character, { code, mask: level * MASKS.shift }] as const),
  ),
]);

/** XKB counts keys from 8. */
const XKB_OFFSET = 8;

/** Focus is checked between runs, and a program that is slow to read is not flooded. */
const LONGEST_RUN = 128;

const symbolOf = (character: string) => `U${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;

/** In XKB's text format, with the closing NUL that the protocol asks for. */
function keymapWith(extras: readonly string[]): Buffer {
  const codes = [...PRINTING_KEYS, ...NAMED_KEYS, ...MODIFIER_KEYS].map(({ code }) => code);
  const symbols = [
    ...PRINTING_KEYS.map(({ code, levels }, index) => {
      const all = [...levels, ...extras.slice(index, index + 1)].map(symbolOf);
      return `key <K${code}> { type = "FOUR_LEVEL", [ ${all.join(', ')} ] };`;
    }),
    ...[...NAMED_KEYS, ...MODIFIER_KEYS].map(({ code, symbol }) => `key <K${code}> { [ ${symbol} ] };`),
    ...MODIFIER_KEYS.map(({ code, modifier }) => `modifier_map ${modifier} { <K${code}> };`),
  ];
  return Buffer.from(`xkb_keymap {
xkb_keycodes "claude-utils" {
minimum = 8; maximum = 255;
${codes.map((code) => `<K${code}> = ${code + XKB_OFFSET};`).join('\n')}
};
xkb_types "claude-utils" { include "complete" };
xkb_compatibility "claude-utils" { include "complete" };
xkb_symbols "claude-utils" {
${symbols.join('\n')}
};
};\0`);
}

export class Keymap {
  /** The characters on level 3, in the order of PRINTING_KEYS. */
  #extras: string[] = [];

  /** How to type some characters, or a chord's key. */
  runsFor(characters: readonly string[]): Run[] {
    if (characters.some((character) => !FIXED_STROKES.has(character) && /\p{Cc}|\p{Cs}/u.test(character))) {
      throw new UserError('invalid_input', "Control characters can't be typed.");
    }
    const runs: Run[] = [];
    const strokes: Stroke[] = [];
    const endRun = () => {
      if (strokes.length > 0) runs.push({ keymap: keymapWith(this.#extras), strokes: strokes.splice(0) });
    };
    for (const character of characters) {
      let stroke = this.#strokeFor(character);
      while (!stroke) {
        endRun();
        this.#extras = [];
        stroke = this.#strokeFor(character);
      }
      if (strokes.push(stroke) === LONGEST_RUN) endRun();
    }
    endRun();
    return runs;
  }

  /** Undefined if level 3 is full. */
  #strokeFor(character: string): Stroke | undefined {
    const fixed = FIXED_STROKES.get(character);
    if (fixed) return fixed;
    if (!this.#extras.includes(character)) this.#extras.push(character);
    const key = PRINTING_KEYS[this.#extras.indexOf(character)];
    return key && { code: key.code, mask: LEVEL_3_MASK };
  }
}
