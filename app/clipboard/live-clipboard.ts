import type { Subscribe } from '../system/emitter';
import type { Clip, ClipboardState } from './clip';

/** The clipboard as the rest of the product sees it: read once a copy, past the privacy rules, never our offer. */
export interface LiveClipboard {
  /** Waits for a read under way. Fails with a `UserError` if the owner froze or the copy is past a limit. */
  current(): Promise<ClipboardState>;
  /** Once a copy, ours included. */
  onChange: Subscribe<ClipboardState>;
  /** Puts the clip on the clipboard. What it replaces has reached `onChange` first. */
  set(clip: Clip): Promise<void>;
}
