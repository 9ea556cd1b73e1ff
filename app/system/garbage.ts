// V8 collects garbage when a thread allocates, so one that goes idle after large work would keep it for good.
import { MiB } from './limits';

const QUIET_MS = 1400;
const WORTH_COLLECTING_BYTES = 8 * MiB;

let timer: NodeJS.Timeout | undefined;
let keptHeapBytes = 0;

async function collect(): Promise<void> {
  // Any buffer may have become garbage since the last time, so all of them count.
  const { heapTotal, arrayBuffers } = process.memoryUsage();
  if (heapTotal - keptHeapBytes + arrayBuffers < WORTH_COLLECTING_BYTES) return;
  const [{ setFlagsFromString }, { runInNewContext }] = await Promise.all([import('node:v8'), import('node:vm')]);
  setFlagsFromString('--expose-gc');
  // This flavour also hands the emptied pages back to the system.
  runInNewContext('gc')({ type: 'major', execution: 'sync', flavor: 'last-resort' });
  keptHeapBytes = process.memoryUsage().heapTotal;
}

/** Call after work. Once this thread has had none for a while, it frees what the work left behind. */
export function collectWhenQuiet(): void {
  // Memory that can't be freed early is no reason to fail.
  timer ??= setTimeout(() => void collect().catch(() => {}), QUIET_MS).unref();
  timer.refresh();
}
