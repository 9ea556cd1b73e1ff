// Sends keys with XTEST. GTK terminals ignore the XSendEvent keys that uiohook sends.
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../system/errors';
import type { Stop } from '../../system/emitter';
import { PASTE_PATIENCE_MS } from '../../system/limits';
import { MODIFIER_STUCK } from '../before-keys';
import type { App, Chord, ChordPress, Focus, Keyboard } from '../desktop';
import type { XConnection } from './connection';
import { watchKeys } from './key-watch';
import { keysymOf, KEYSYMS, Layout } from './layout';
import { CORE_KEYBOARD, CURRENT_TIME, NONE } from './protocol';

const KEY_PRESS = 2;
const KEY_RELEASE = 3;
const CAPS_LOCK = 2;
/** X numbers keys as the kernel does, plus this. */
const KEYCODE_OFFSET = 8;
/** A shortcut's grab lasts until its key is up, but a key that is stuck must not stop every paste. */
const OTHER_KEYS_DEADLINE_MS = 1000;

const keysymOfKey = (key: string) => (key === 'insert' ? KEYSYMS.insert : keysymOf(key));

export class X11Keyboard implements Keyboard {
  constructor(
    private readonly x: XConnection,
    private readonly focus: Focus,
  ) {}

  press({ modifiers, key }: Chord, target?: App): Promise<void> {
    const held = modifiers.map((name) => KEYSYMS[name]);
    return this.#send([keysymOfKey(key)], held, target);
  }

  type(text: string, target?: App): Promise<void> {
    return this.#send([...text].map(keysymOf), [], target);
  }

  watch(chords: Chord[], listener: (isChord: ChordPress) => void, onOtherCommand: () => void): Promise<Stop> {
    return watchKeys(this.x, chords, onOtherCommand, (keycode, hasModifiersOf) =>
      listener(
        async (chord) => hasModifiersOf(chord) && (await this.#state()).layout.has(keycode, keysymOfKey(chord.key)),
      ),
    );
  }

  async scanCodeOf(letter: string): Promise<number | undefined> {
    const { layout, lockedGroup } = await this.#state();
    const stroke = layout.find(keysymOf(letter), lockedGroup);
    return stroke && stroke.keycode - KEYCODE_OFFSET;
  }

  async #state() {
    const { min_keycode: first, max_keycode: last } = this.x.display;
    const xkb = await this.x.extension('xkb');
    const [rows, locks] = await Promise.all([
      this.x.ask('GetKeyboardMapping', first, last - first + 1),
      this.x.reply<{ lockedMods: number; lockedGroup: number }>((callback) => xkb.GetState(CORE_KEYBOARD, callback)),
    ]);
    return { xkb, layout: new Layout(rows, first), ...locks };
  }

  async released(): Promise<void> {
    await this.#keysOnceReleased();
  }

  /** The keys that are still down, a bit for each. */
  async #keysOnceReleased(): Promise<Buffer> {
    const modifiers = (await this.x.ask('GetModifierMapping')).flat();
    for (const start = Date.now(); ; await sleep(4)) {
      const down = await this.x.ask('QueryKeymap');
      const waited = Date.now() - start;
      const modifierDown = modifiers.some((keycode) => (down[keycode >> 3] ?? 0) & (1 << (keycode & 7)));
      if (!modifierDown && (waited > OTHER_KEYS_DEADLINE_MS || down.every((keys) => keys === 0))) return down;
      if (waited > PASTE_PATIENCE_MS) throw new UserError('timeout', MODIFIER_STUCK);
    }
  }

  async #send(keysyms: number[], held: number[], target: App | undefined): Promise<void> {
    const down = await this.#keysOnceReleased();
    const [xtest, { xkb, layout, lockedMods, lockedGroup }] = await Promise.all([
      this.x.extension('xtest'),
      this.#state(),
    ]);
    const find = (keysym: number) => {
      const stroke = layout.find(keysym, lockedGroup);
      if (!stroke) throw new UserError('unavailable', 'The keyboard layout lacks a character needed for the paste.');
      return stroke;
    };
    // Everything is looked up first, so that a path is typed whole or not at all.
    const strokes = keysyms.map(find).map(({ keycode, group, shift, altGr }) => {
      const modifiers = [...held, ...(shift ? [KEYSYMS.shift] : []), ...(altGr ? [KEYSYMS.altGr] : [])];
      return { group, keycodes: [...modifiers.map((keysym) => find(keysym).keycode), keycode] };
    });
    const lock = (mods: number, group: number) =>
      xkb.LatchLockState(CORE_KEYBOARD, CAPS_LOCK, mods & CAPS_LOCK, true, group);
    try {
      for (const [index, { group, keycodes }] of strokes.entries()) {
        if (target && (await this.focus.current())?.window !== target.window) {
          throw new UserError('conflict', `Focus left ${target.id}, so the paste was stopped.`);
        }
        // A key that went down meanwhile may be grabbed, as a second Enter is, and ours would go to whoever grabbed it.
        if (index === 0 && !down.equals(await this.x.ask('QueryKeymap')))
          return await this.#send(keysyms, held, target);
        lock(0, group);
        for (const keycode of keycodes) xtest.FakeInput(KEY_PRESS, keycode, CURRENT_TIME, NONE, 0, 0);
        for (const keycode of keycodes.toReversed()) xtest.FakeInput(KEY_RELEASE, keycode, CURRENT_TIME, NONE, 0, 0);
      }
    } finally {
      lock(lockedMods, lockedGroup);
      await this.x.sync();
    }
  }
}
