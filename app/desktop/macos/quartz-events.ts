// CGEvent and the keyboard layout, call for call.
import type { EventSource, KeyEvent } from './key-events';
import { catchUp, CFRelease, coreFoundation, coreGraphics, framework, pooled, type Id } from './objc';

const carbon = framework('Carbon');
const isProcessTrusted = framework('ApplicationServices').func<boolean>('bool AXIsProcessTrusted()');
const flagsState = coreGraphics.func<number>('uint64 CGEventSourceFlagsState(int32 state)');
const createKeyEvent = coreGraphics.func<Id>('void *CGEventCreateKeyboardEvent(void *source, uint16 key, bool down)');
const setFlags = coreGraphics.func('void CGEventSetFlags(void *event, uint64 flags)');
const setText = coreGraphics.func('void CGEventKeyboardSetUnicodeString(void *event, ulong length, void *units)');
const postEvent = coreGraphics.func('void CGEventPost(uint32 tap, void *event)');
const copyLatinLayout = carbon.func<Id>('void *TISCopyCurrentASCIICapableKeyboardLayoutInputSource()');
const sourceProperty = carbon.func<Id>('void *TISGetInputSourceProperty(void *source, void *key)');
const bytesOf = coreFoundation.func<Id>('void *CFDataGetBytePtr(void *data)');
const keyboardType = carbon.func<number>('uint8 LMGetKbdType()');
const translateKey = carbon.func<number>(
  'int32 UCKeyTranslate(void *layout, uint16 key, uint16 action, uint32 modifiers, uint32 keyboard, uint32 options, ' +
    'void *deadKeyState, ulong capacity, void *length, void *units)',
);
const LAYOUT_DATA = carbon.constant('kTISPropertyUnicodeKeyLayoutData');

const HID_SYSTEM_STATE = 1;
const SESSION_TAP = 1;
const ACTION_DISPLAY = 3;
const NO_DEAD_KEYS = 1;
/** Carbon's `cmdKey`, shifted as UCKeyTranslate wants it. */
const COMMAND = 1;

function characterOf(layout: Id, keyCode: number, modifiers: number): string {
  const [deadKeyState, length, units] = [Buffer.alloc(4), Buffer.alloc(8), Buffer.alloc(8)];
  const key = [layout, keyCode, ACTION_DISPLAY, modifiers, keyboardType(), NO_DEAD_KEYS];
  const status = translateKey(...key, deadKeyState, units.length / 2, length, units);
  return status === 0 ? units.toString('utf16le', 0, 2 * length.readUInt32LE()) : '';
}

function characters(keyCount: number, withCommand: boolean): string[] {
  catchUp();
  const source = copyLatinLayout();
  if (!source) return [];
  try {
    const data = sourceProperty(source, LAYOUT_DATA);
    const modifiers = withCommand ? COMMAND : 0;
    return data ? Array.from({ length: keyCount }, (_, key) => characterOf(bytesOf(data), key, modifiers)) : [];
  } finally {
    CFRelease(source);
  }
}

export function withEvent({ keyCode, down, flags, text }: KeyEvent, use: (event: Id) => void): void {
  const event = createKeyEvent(null, keyCode, down);
  if (!event) throw new Error('macOS made no key event.');
  try {
    setFlags(event, flags);
    if (text) setText(event, text.length, Buffer.from(text, 'utf16le'));
    use(event);
  } finally {
    CFRelease(event);
  }
}

export const quartzEvents: EventSource = {
  isTrusted: () => isProcessTrusted(),
  heldFlags: () => flagsState(HID_SYSTEM_STATE),
  characters: (keyCount, withCommand) => pooled(() => characters(keyCount, withCommand)),
  post: (event) => pooled(() => withEvent(event, (made) => postEvent(SESSION_TAP, made))),
};
