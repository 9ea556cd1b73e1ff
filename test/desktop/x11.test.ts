import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FILES, HTML, PNG, TEXT } from '../../app/clip/formats';
import type { Desktop } from '../../app/desktop/desktop';
import { openDesktop } from '../../app/desktop/choose-desktop';
import { XConnection } from '../../app/desktop/x11/connection';
import { X11Keyboard } from '../../app/desktop/x11/keyboard';
import { STRUCTURE_NOTIFY_MASK } from '../../app/desktop/x11/protocol';
import { inspectImage } from '../../app/images/inspect';
import { screenshotPng } from '../support/pictures';
import { end, Sandbox } from '../support/sandbox';
import { XDisplay } from '../support/x-display';
import { loadCopier, type Copier } from '../support/x-owner';
import { desktopContract } from './contract';

let sandbox: Sandbox, display: XDisplay, desktop: Desktop, copier: Copier;
const x11Name = (format: string) => (format === TEXT ? 'UTF8_STRING' : format);

beforeAll(async () => {
  sandbox = await Sandbox.create();
  display = await XDisplay.start(sandbox);
  desktop = await openDesktop('auto', { DISPLAY: display.name, WAYLAND_DISPLAY: '/stale/wayland-0' });
  copier = await loadCopier(display.name);
});
afterAll(async () => {
  await desktop.close();
  await sandbox.close();
});

desktopContract('X11', () => ({
  desktop,
  copy: (formats) =>
    copier.copy(Object.fromEntries(Object.entries(formats).map(([name, bytes]) => [x11Name(name), bytes]))),
  paste: (format) => display.paste(x11Name(format)),
  secretMark: ['x-kde-passwordManagerHint', 'secret'],
}));

test('a stale WAYLAND_DISPLAY costs X11 nothing', () => {
  expect([desktop.name, Boolean(desktop.focus)]).toEqual(['x11', true]);
});

test("a display is reached although its socket's file is gone", async () => {
  const { name } = await XDisplay.start(sandbox);
  rmSync(`/tmp/.X11-unix/X${name.slice(1)}`);
  const x = await XConnection.open(name);
  expect(x.display.screen).toMatchObject([{ pixel_width: 1280 }]);
  await x.close();
});

test.each([
  [TEXT, { STRING: Buffer.from('café', 'latin1') }, 'café'],
  [TEXT, { STRING: 'caf?', 'text/plain;charset=UTF-8': 'caf☕' }, 'caf☕'],
  [TEXT, { 'text/plain; charset="utf-16"': Buffer.from('\ufeff☕', 'utf16le') }, '☕'],
  [HTML, { 'text/html': Buffer.from('\ufeff<b>é</b>', 'utf16le') }, '<b>é</b>'],
  [TEXT, { 'text/plain;charset=us-ascii': 'caf?', 'text/plain': 'caf☕' }, 'caf☕'],
  [TEXT, { 'text/plain;charset=ANSI_X3.4-1968': 'plain' }, 'plain'],
  [HTML, { 'text/html': Buffer.from('<b>é</b>', 'utf16le') }, '<b>é</b>'],
  [PNG, { 'image/x-png': 'PNG' }, 'PNG'],
  [FILES, { 'x-special/gnome-copied-files': 'cut\nfile:///a' }, 'file:///a'],
  ['image/bmp', { 'image/x-MS-bmp': 'BM' }, 'BM'],
])('reads %s from %o', async (format, offered, expected) => {
  await copier.copy(offered);
  await desktop.serial();
  expect((await desktop.read(format))?.toString()).toBe(expected);
});

test('tells clearing from exiting', async () => {
  const reasons: string[] = [];
  const stop = desktop.onChange((reason) => reasons.push(reason));
  const other = await loadCopier(display.name);
  await other.copy({ UTF8_STRING: 'a' });
  await other.clear();
  await other.copy({ UTF8_STRING: 'b' });
  other.exit();
  await expect.poll(() => reasons).toEqual(['copied', 'cleared', 'copied', 'abandoned']);
  stop();
});

test.each([
  ['freezing', 'timeout'],
  ['exiting', 'unavailable'],
] as const)('an owner %s in mid-transfer fails that read alone', async (by, code) => {
  const png = screenshotPng(1920, 1080);
  const other = await loadCopier(display.name);
  await other.copy({ [PNG]: png }, { breakOff: { afterPieces: 1, by } });
  await desktop.serial();
  await expect(desktop.read(PNG)).rejects.toMatchObject({ code });
  await copier.copy({ [PNG]: png });
  await desktop.serial();
  expect((await desktop.read(PNG))?.equals(png)).toBe(true);
  other.exit();
});

test('a refused transfer leaves xclip able to serve the user', async () => {
  const text = Buffer.alloc(5_000_000, 'y');
  await display.copy(text);
  await desktop.serial();
  await expect(desktop.read(TEXT, { maxBytes: 1000 })).rejects.toMatchObject({ code: 'too_large' });
  expect((await desktop.read(TEXT))?.length).toBe(text.length);
  expect((await display.paste())?.length).toBe(text.length);
});

test('an offer that is no longer due serves the original text', async () => {
  let due = true;
  const offer = { text: '/tmp/a.png', stillDue: async () => due };
  await desktop.write(new Map([[TEXT, Buffer.from('original')]]), { offer });
  expect(String(await display.paste())).toBe('/tmp/a.png');
  due = false;
  expect(String(await display.paste())).toBe('original');
});

test('takes a screenshot, and names a window that is not there', async () => {
  expect(inspectImage(await desktop.screenshot!())).toMatchObject({ width: 1280, height: 800 });
  await expect(desktop.screenshot!('no such title')).rejects.toMatchObject({ code: 'not_found' });
});

test('as the clipboard manager it announces itself, and answers a request to save with type NULL', async () => {
  const x = await XConnection.open(display.name);
  const names = ['MANAGER', 'CLIPBOARD_MANAGER', 'SAVE_TARGETS', 'NULL'];
  const [manager, selection, save, nothing] = await Promise.all(names.map((name) => x.atom(name)));
  const events: any[] = [];
  x.onEvent((event) => events.push(event));
  x.listen(x.root, STRUCTURE_NOTIFY_MASK);
  await x.sync();
  await desktop.holdQuittingOwners!(async () => {});
  await expect.poll(() => events.find((event) => event.message_type === manager)?.data[1]).toBe(selection);
  const window = x.createWindow();
  x.send('ConvertSelection', window, selection, save, save, 0);
  await expect.poll(() => x.ask('GetProperty', 0, window, save, 0, 0, 1)).toMatchObject({ type: nothing });
  x.close();
});

test('a server that stalls gives an error, and serves again once it runs', async () => {
  display.server.kill('SIGSTOP');
  const stalled = desktop.serial().finally(() => display.server.kill('SIGCONT'));
  await expect(stalled).rejects.toThrow(/not answering/);
  await copier.copy({ UTF8_STRING: 'running' });
  await desktop.serial();
  expect(String(await desktop.read(TEXT))).toBe('running');
});

test('says when the server goes, and why none can be opened', async () => {
  const doomed = await XDisplay.start(sandbox);
  const other = await openDesktop('x11', { DISPLAY: doomed.name });
  const lost = new Promise((resolve) => other.onLost(resolve));
  await end(doomed.server);
  expect(await lost).toMatchObject({ code: 'unavailable' });
  await expect(other.formats()).rejects.toThrow(/lost/);
  await expect(openDesktop('auto', {})).rejects.toThrow(/DISPLAY is not set/);
});

test('a key that goes down just before ours is waited for', async () => {
  const own = await XDisplay.start(sandbox, { windowManager: true });
  const terminal = await own.openTerminal('xterm');
  const x = await XConnection.open(own.name);
  const target = { id: 'xterm', window: 1 };
  let release: Promise<unknown> | undefined;
  // The keyboard asks for the focus after it has seen all keys up.
  async function current() {
    if (!release) await own.xdotool('keydown', 'ctrl');
    release ??= own.xdotool('sleep', '0.2', 'keyup', 'ctrl');
    return target;
  }
  await new X11Keyboard(x, { current } as never).type('x', target as never);
  await release;
  await expect.poll(terminal.received).toBe('x');
  await x.close();
});
