// Writes to a pseudo-terminal without ever blocking. Node's own terminal streams block when the program stops reading.
import { writeSync } from 'node:fs';
import { codeOf } from '../../system/errors';
import { MiB } from '../../system/limits';

const MAX_QUEUED_BYTES = 1 * MiB;
const MAX_RETRY_MS = 100;

export class PtyWriter {
  readonly #queue: Buffer[] = [];
  #queuedBytes = 0;
  #running = false;
  #retry?: NodeJS.Timeout;
  #retryMs = 1;

  /** `fd` is non-blocking. */
  constructor(
    private readonly fd: number,
    private readonly onFull: (isFull: boolean) => void,
  ) {}

  /** Until this is called, writes are only queued. */
  start(): void {
    this.#running = true;
    this.#flush();
  }

  stop(): void {
    this.#running = false;
    clearTimeout(this.#retry);
  }

  write(bytes: Buffer): void {
    const written = this.#running && !this.#retry ? this.#writeSome(bytes) : 0;
    if (written === bytes.length) return;
    this.#queue.push(bytes.subarray(written));
    this.#queuedBytes += bytes.length - written;
    if (this.#running && !this.#retry) this.#flush();
    else this.onFull(this.#queuedBytes > MAX_QUEUED_BYTES);
  }

  #flush(): void {
    this.#retry = undefined;
    for (let bytes = this.#queue[0]; bytes && !this.#retry; bytes = this.#queue[0]) {
      const written = this.#writeSome(bytes);
      this.#queuedBytes -= written;
      this.#retryMs = written > 0 ? 1 : Math.min(this.#retryMs * 2, MAX_RETRY_MS);
      if (written === bytes.length) this.#queue.shift();
      else if (written > 0) this.#queue[0] = bytes.subarray(written);
      else this.#retry = setTimeout(() => this.#flush(), this.#retryMs / 2);
    }
    this.onFull(this.#queuedBytes > MAX_QUEUED_BYTES);
  }

  #writeSome(bytes: Buffer): number {
    try {
      return writeSync(this.fd, bytes);
    } catch (error) {
      // Any other failure means that the terminal has closed, and no one is left to read.
      return codeOf(error) === 'EAGAIN' ? 0 : bytes.length;
    }
  }
}
