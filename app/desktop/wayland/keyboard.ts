// Keys through virtual-keyboard-unstable-v1. Wayland hides the user's modifiers from a program with no window, so they
// can't be waited for. They are overridden instead: a virtual keyboard has modifiers of its own.
import { UserError } from '../../system/errors';
import type { App, Chord, Keyboard } from '../desktop';
import type { Compositor } from './compositor';
import type { Connection } from './connection';
import { HOLDABLE_KEYS, keymapOf, keysFor, MODIFIERS, type Key } from './keymap';
import { memoryFile } from './libc';
import { oneAtATime } from './one-at-a-time';

const MANAGER = 'zwp_virtual_keyboard_manager_v1';
const CREATE_KEYBOARD = 0;
const KEYBOARD = { keymap: 0, key: 1, modifiers: 2 };
const XKB_V1 = 1;
const [UP, DOWN] = [0, 1];

export function openKeyboard(connection: Connection, seat: number, compositor: Compositor): Keyboard | undefined {
  if (!connection.versionOf(MANAGER)) return undefined;
  const inTurn = oneAtATime();
  let device: number | undefined;

  /** Made on first use, and kept: without it the seat would change keymap before an X11 program has read ours. */
  function keyboard(): number {
    if (device === undefined) {
      const manager = connection.bind(MANAGER, 1);
      device = connection.create();
      connection.send(manager, CREATE_KEYBOARD, [seat, device]);
    }
    return device;
  }

  const move = ({ code }: Key, state: number) =>
    connection.send(keyboard(), KEYBOARD.key, [Math.floor(performance.now()) >>> 0, code, state]);
  const setModifiers = (mask: number) => connection.send(keyboard(), KEYBOARD.modifiers, [mask, 0, 0, 0]);

  async function strike(keys: Key[], modifiers: Chord['modifiers'], target: App | undefined): Promise<void> {
    const focused = await compositor.focused();
    if (target && focused?.window !== target.window) {
      throw new UserError('conflict', 'The window to paste into has lost focus.');
    }
    const keymap = keymapOf(keys);
    connection.send(keyboard(), KEYBOARD.keymap, [XKB_V1, keymap.length], memoryFile(keymap));
    // Wayland programs go by the mask. Xwayland goes by the keys of all keyboards, so the user's have to be lifted.
    if (!focused?.native) for (const state of [DOWN, UP]) for (const key of HOLDABLE_KEYS) move(key, state);
    const held = modifiers.map((name) => MODIFIERS[name]);
    for (const modifier of held) move(modifier, DOWN);
    setModifiers(held.reduce((all, { mask }) => all | mask, 0));
    for (const key of keys) {
      move(key, DOWN);
      move(key, UP);
    }
    for (const modifier of held) move(modifier, UP);
    setModifiers(0);
    await connection.roundTrip();
  }

  const enter = (characters: string[], modifiers: Chord['modifiers'], target: App | undefined) =>
    inTurn(async () => {
      for (const run of keysFor(characters)) await strike(run, modifiers, target);
    });

  return {
    press: ({ key, modifiers }, target) => enter([key], modifiers, target),
    type: (text, target) => enter([...text], [], target),
  };
}
