import { fork } from 'node:child_process';
import type { Chord } from '../desktop/desktop';
import type { Stop } from '../system/emitter';
import { entryFile, nodeEnv } from '../system/package';

export interface HookedKey {
  scanCode: number;
  /** What a US keyboard has in that place. */
  usName?: string;
  held: Record<Chord['modifiers'][number], boolean>;
}

export interface HookListener {
  onReady(): void;
  /** Only for keys pressed with Ctrl, Alt or Meta, and Insert. */
  onKey(key: HookedKey): void;
  onFailure(): void;
}

export function startKeyHook({ onReady, onKey, onFailure }: HookListener): Stop {
  const child = fork(entryFile('key-hook'), {
    env: nodeEnv(),
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  child.on('message', (message: HookedKey | 'ready') => (message === 'ready' ? onReady() : onKey(message)));
  child.on('error', onFailure).on('exit', onFailure);
  return () => void child.off('exit', onFailure).kill('SIGKILL');
}
