// A second program on Windows. It uses none of the adapter's code, so the two can't be wrong in the same way.
import { loadKoffi } from '../../app/desktop/windows/load-koffi';
import { serveCalls } from './remote';

const koffi = loadKoffi();
const bind = (file: string, prototypes: string[]) =>
  Object.fromEntries(prototypes.map((text) => [/(\w+)\(/.exec(text)![1], koffi.load(file).func(text)]));
const win: any = {
  ...bind('user32.dll', [
    'int OpenClipboard(intptr)',
    'int CloseClipboard()',
    'int EmptyClipboard()',
    'intptr GetClipboardData(uint)',
    'intptr SetClipboardData(uint, intptr)',
    'uint RegisterClipboardFormatW(str16)',
    'intptr CreateWindowExW(uint, str16, str16, uint, int, int, int, int, intptr, intptr, intptr, intptr)',
    'intptr SetWindowLongPtrW(intptr, int, void *)',
    'intptr DefWindowProcW(intptr, uint, uintptr, intptr)',
    'int PeekMessageW(void *, intptr, uint, uint, uint)',
    'int TranslateMessage(void *)',
    'intptr DispatchMessageW(void *)',
    'int SetForegroundWindow(intptr)',
    'void NotifyWinEvent(uint, intptr, int, int)',
    'void keybd_event(uint8, uint8, uint, uintptr)',
    'intptr GetDC(intptr)',
    'int ReleaseDC(intptr, intptr)',
    'int FillRect(intptr, void *, intptr)',
  ]),
  ...bind('kernel32.dll', [
    'intptr GlobalAlloc(uint, size_t)',
    'void *GlobalLock(intptr)',
    'int GlobalUnlock(intptr)',
    'size_t GlobalSize(intptr)',
    'void RtlMoveMemory(void *, void *, size_t)',
    'void Sleep(uint)',
  ]),
  ...bind('gdi32.dll', ['intptr CreateSolidBrush(uint)']),
  ...bind('shell32.dll', ['uint DragQueryFileW(intptr, uint, void *, uint)']),
  ...bind('advapi32.dll', [
    'int GetFileSecurityW(str16, uint, void *, uint, _Out_ uint *)',
    'int ConvertSecurityDescriptorToStringSecurityDescriptorW(void *, uint, uint, _Out_ str16 *, void *)',
  ]),
};

type Format = string | number;
/** Bytes, or bytes that are rendered on request, after a pause. */
type Content = Buffer | { data: Buffer; afterMs: number };
const idOf = (format: Format) => (typeof format === 'number' ? format : win.RegisterClipboardFormatW(format));
const delayed = new Map<number, { format: Format; data: Buffer; afterMs: number }>();
const rendered: Format[] = [];
const keys: string[] = [];
const KEY_MESSAGES: Record<number, string> = { 0x100: 'down', 0x101: 'up', 0x102: 'char' };

function set(id: number, data: Buffer) {
  const memory = win.GlobalAlloc(2, data.length);
  win.RtlMoveMemory(win.GlobalLock(memory), data, data.length);
  win.GlobalUnlock(memory);
  win.SetClipboardData(id, memory);
}

const paintOrange = (context: number) =>
  win.FillRect(context, Int32Array.of(0, 0, 300, 200), win.CreateSolidBrush(0x0080ff));

const procedure = koffi.register(
  (window: number, message: number, first: number, second: number) => {
    if (message === 0x305) {
      const { format, data, afterMs } = delayed.get(first)!;
      rendered.push(format);
      win.Sleep(afterMs);
      set(first, data);
    } else if (message === 0x14 || message === 0x317) {
      return paintOrange(first);
    } else if (KEY_MESSAGES[message]) {
      keys.push(`${KEY_MESSAGES[message]} ${first}`);
    } else {
      return win.DefWindowProcW(window, message, first, second);
    }
    return 0;
  },
  koffi.pointer(koffi.proto('intptr Procedure(intptr, uint, uintptr, intptr)')),
);

function createWindow(title: string, style: number, left: number) {
  const window = win.CreateWindowExW(0, 'STATIC', title, style, left, 0, 300, 200, 0, 0, 0, 0);
  win.SetWindowLongPtrW(window, -4, procedure);
  return window;
}
const owner = createWindow('', 0, 0);

function pump() {
  for (const message = Buffer.alloc(48); win.PeekMessageW(message, 0, 0, 0, 1);) {
    win.TranslateMessage(message);
    win.DispatchMessageW(message);
  }
}
setInterval(pump, 5).unref();

function opened<T>(work: () => T): T {
  for (const end = Date.now() + 20_000; !win.OpenClipboard(owner); win.Sleep(2)) {
    if (Date.now() > end) throw new Error('the clipboard stayed locked');
    pump();
  }
  try {
    return work();
  } finally {
    win.CloseClipboard();
  }
}

serveCalls({
  /** `pauseMs` comes after each format, with the clipboard open. */
  copy: (entries: [Format, Content][], pauseMs = 0) =>
    opened(() => {
      win.EmptyClipboard();
      rendered.length = 0;
      for (const [format, content] of entries) {
        if (Buffer.isBuffer(content)) {
          set(idOf(format), content);
        } else {
          delayed.set(idOf(format), { format, ...content });
          win.SetClipboardData(idOf(format), 0);
        }
        win.Sleep(pauseMs);
      }
    }),
  paste: (format: Format) =>
    opened(() => {
      const memory = win.GetClipboardData(idOf(format));
      if (!memory) return undefined;
      const data = Buffer.alloc(win.GlobalSize(memory));
      win.RtlMoveMemory(data, win.GlobalLock(memory), data.length);
      win.GlobalUnlock(memory);
      return data;
    }),
  pasteFiles: () =>
    opened(() => {
      const [drop, path] = [win.GetClipboardData(15), Buffer.alloc(2048)];
      const length = win.DragQueryFileW(drop, 0xffffffff, null, 0);
      return Array.from({ length }, (_, at) =>
        path.toString('utf16le', 0, 2 * win.DragQueryFileW(drop, at, path, 1024)),
      );
    }),
  rendered: () => rendered,
  lock: () => win.OpenClipboard(owner),
  unlock: () => win.CloseClipboard(),
  showWindow(title: string, left = 0) {
    const window = createWindow(title, 0x90000000, left);
    win.SetForegroundWindow(window);
    // Wine 8 doesn't announce this by itself, as Windows does.
    win.NotifyWinEvent(3, window, 0, 0);
    const context = win.GetDC(window);
    paintOrange(context);
    win.ReleaseDC(window, context);
    return { window: String(window), pid: process.pid };
  },
  holdKey: (key: number, isDown: boolean) => win.keybd_event(key, 0, isDown ? 0 : 2, 0),
  keys: () => keys,
  forgetKeys: () => void keys.splice(0),
  accessList(path: string) {
    const [descriptor, text] = [Buffer.alloc(4096), [null]];
    win.GetFileSecurityW(path, 4, descriptor, descriptor.length, [0]);
    win.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, 4, text, null);
    return text[0];
  },
});
