// The clipboard functions of Win32. Those that open the clipboard can block, so only worker threads call them.
import { UserError } from '../../system/errors';
import { OWNER_SILENCE_MS } from '../../system/limits';
import { copyTooLarge } from '../incoming';
import { PREDEFINED_FORMATS } from './native-clipboard';
import { filledText, kernel32, user32, type Handle } from './win32';

export const clipboardSequence = user32('uint32 GetClipboardSequenceNumber()');
export const clipboardOwner = user32('intptr GetClipboardOwner()');
export const countFormats = user32('int CountClipboardFormats()');
export const emptyClipboard = user32('int EmptyClipboard()');
const OpenClipboard = user32('int OpenClipboard(intptr window)');
const CloseClipboard = user32('int CloseClipboard()');
const EnumClipboardFormats = user32('uint EnumClipboardFormats(uint previous)');
const IsClipboardFormatAvailable = user32('int IsClipboardFormatAvailable(uint format)');
const RegisterClipboardFormat = user32('uint RegisterClipboardFormatW(str16 name)');
const GetClipboardFormatName = user32('int GetClipboardFormatNameW(uint format, void *name, int capacity)');
const GetClipboardData = user32('intptr GetClipboardData(uint format)');
const SetClipboardData = user32('intptr SetClipboardData(uint format, intptr memory)');
const GlobalAlloc = kernel32('intptr GlobalAlloc(uint flags, size_t bytes)');
const GlobalFree = kernel32('intptr GlobalFree(intptr memory)');
const GlobalSize = kernel32('size_t GlobalSize(intptr memory)');
const GlobalLock = kernel32<bigint | null>('void *GlobalLock(intptr memory)');
const GlobalUnlock = kernel32('int GlobalUnlock(intptr memory)');
// Electron forbids buffers over foreign memory, so bytes are copied.
const MoveMemory = kernel32<void>('void RtlMoveMemory(void *to, const void *from, size_t bytes)');
const Sleep = kernel32<void>('void Sleep(uint32 milliseconds)');

const GMEM_MOVEABLE_ZEROED = 0x42;
const FIRST_REGISTERED_FORMAT = 0xc000;
const PREDEFINED_NAMES = new Map([...PREDEFINED_FORMATS].map(([name, id]) => [id, name]));

export const formatId = (name: string): number => PREDEFINED_FORMATS.get(name) ?? RegisterClipboardFormat(name);
export const hasFormat = (name: string): boolean => IsClipboardFormatAvailable(formatId(name)) !== 0;

/** One program at a time has the clipboard open, and after a copy every listener wants it. */
export function withClipboard<T>(window: Handle, work: () => T): T {
  const giveUpAt = performance.now() + OWNER_SILENCE_MS;
  for (let pause = 1; !OpenClipboard(window); pause = Math.min(pause * 2, 30)) {
    if (performance.now() > giveUpAt) throw new UserError('timeout', 'Another program keeps the clipboard open.');
    Sleep(pause);
  }
  try {
    return work();
  } finally {
    CloseClipboard();
  }
}

/** Closes a clipboard that a stuck thread opened: whoever opens it with the same window takes it over. */
export function releaseClipboard(window: Handle): void {
  if (OpenClipboard(window)) CloseClipboard();
}

export function listFormats(): string[] {
  const names: (string | undefined)[] = [];
  for (let id = EnumClipboardFormats(0); id; id = EnumClipboardFormats(id)) {
    const isRegistered = id >= FIRST_REGISTERED_FORMAT;
    names.push(isRegistered ? filledText((...into) => GetClipboardFormatName(id, ...into)) : PREDEFINED_NAMES.get(id));
  }
  return names.filter((name): name is string => Boolean(name));
}

/** Waits for as long as the owner takes to render the format. */
export const requestFormat = (name: string): Handle => GetClipboardData(formatId(name));

export function copyOut(memory: Handle, maxBytes: number): Buffer | undefined {
  const size = memory && GlobalSize(memory);
  if (size > maxBytes) throw copyTooLarge(maxBytes);
  const address = size > 0 && GlobalLock(memory);
  if (!address) return undefined;
  const data = Buffer.allocUnsafeSlow(size);
  MoveMemory(data, address, size);
  GlobalUnlock(memory);
  return data;
}

export function setFormat(name: string, data: Uint8Array): void {
  // A block of no bytes can't be locked.
  const memory = GlobalAlloc(GMEM_MOVEABLE_ZEROED, Math.max(data.length, 1));
  if (!memory) throw new UserError('unavailable', 'Windows has no memory left for the copy.');
  MoveMemory(GlobalLock(memory), data, data.length);
  GlobalUnlock(memory);
  if (SetClipboardData(formatId(name), memory)) return;
  GlobalFree(memory);
  throw new UserError('unavailable', 'Windows refused a format of the copy.');
}

/** The owner's window gets WM_RENDERFORMAT when a program asks for it. */
export const promiseFormat = (name: string): void => void SetClipboardData(formatId(name), 0);
