// Chords and text as key events, on any layout.
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../system/errors';
import { FLAGS, needsAccessibility, type Keys } from './keyboard';

export interface KeyEvent {
  keyCode: number;
  down: boolean;
  flags: number;
  /** Stands in for whatever the key would give. */
  text?: string;
}

export interface EventSource {
  isTrusted(): boolean;
  heldFlags(): number;
  /** What each of the first `keyCount` keys gives, on the layout that shortcuts follow. */
  characters(keyCount: number, withCommand: boolean): string[];
  post(event: KeyEvent): void;
}

/** The PC scan code of each character key, by its virtual key code. 0 where there is none. */
const SCAN_CODES = [
  30, 31, 32, 33, 35, 34, 44, 45, 46, 47, 0, 48, 16, 17, 18, 19, 21, 20, 2, 3, 4, 5, 7, 6, 13, 10, 8, 12, 9, 11, 27, 24,
  22, 26, 23, 25, 0, 38, 36, 40, 37, 39, 43, 51, 53, 49, 50, 52, 0, 0, 41,
];
/** Where a PC keyboard has Insert. */
const HELP_KEY = 0x72;
/** Some apps take a modifier for held only with the bit of its left or right key. */
const LEFT_KEY_FLAGS = { ctrl: 0x01, shift: 0x02, meta: 0x08, alt: 0x20 };

export function keysOf(source: EventSource): Keys {
  // "Dvorak - QWERTY ⌘" moves its letters while Command is down.
  const keyCodeOf = (letter: string, withCommand: boolean) =>
    source.characters(SCAN_CODES.length, withCommand).findIndex((character) => character.toLowerCase() === letter);

  function tap(event: Omit<KeyEvent, 'down'>): void {
    // Without the permission, macOS drops the events and says nothing.
    if (!source.isTrusted()) throw needsAccessibility();
    for (const down of [true, false]) source.post({ ...event, down });
  }

  return {
    heldFlags: async () => source.heldFlags(),
    async press({ modifiers, key }) {
      const keyCode = key === 'insert' ? HELP_KEY : keyCodeOf(key, modifiers.includes('meta'));
      if (keyCode < 0) throw new UserError('unavailable', `Nothing was pasted: this keyboard layout has no "${key}".`);
      tap({ keyCode, flags: modifiers.reduce((flags, name) => flags | FLAGS[name] | LEFT_KEY_FLAGS[name], 0) });
    },
    async type(text) {
      // One character an event, since some terminals take no more, and not so fast that they are dropped.
      for (const character of text) {
        tap({ keyCode: 0, flags: 0, text: character });
        await sleep(1);
      }
    },
    scanCodeOf: async (letter) => SCAN_CODES[keyCodeOf(letter, true)] || undefined,
  };
}
