import { useEffect, useEffectEvent } from 'react';
import { isMac } from '../bridge';
import { chordOf } from '../keys';

/** A view's keys, wherever in it the focus is. A dialog, an open list, a control that used the key, and an IME all come first. */
export function useKeys(handle: (chord: string, event: KeyboardEvent) => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.isComposing || event.defaultPrevented || document.querySelector('dialog[open], select:open')) return;
    handle(chordOf(event, isMac), event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
