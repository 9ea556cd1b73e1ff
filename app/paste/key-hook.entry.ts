// The key hook, in a process of its own: ordinary typing never reaches the service, and never waits for it.
import { uIOhook, UiohookKey } from 'uiohook-napi';
import type { HookedKey } from './key-hook';

uIOhook.on('keydown', ({ keycode, ctrlKey, shiftKey, altKey, metaKey }) => {
  if (!ctrlKey && !metaKey && !altKey && keycode !== UiohookKey.Insert) return;
  const held = { ctrl: ctrlKey, shift: shiftKey, alt: altKey, meta: metaKey };
  const name = Object.entries(UiohookKey).find(([, code]) => code === keycode)?.[0];
  process.send?.({ scanCode: keycode, usName: name?.toLowerCase(), held } satisfies HookedKey);
});
// The hook's thread would keep an ordinary exit waiting.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
uIOhook.start();
process.send?.('ready');
