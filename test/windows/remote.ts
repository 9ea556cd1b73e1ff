// Calls into a test program on Windows, a line each way on its standard streams.
import type { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { createInterface } from 'node:readline';
import { deserialize, serialize } from 'node:v8';

// V8's own format, as base64, carries Buffers and Maps.
const toLine = (value: unknown) => `${serialize(value).toString('base64')}\n`;
const onLines = (input: NodeJS.ReadableStream, take: (value: any) => void) =>
  createInterface({ input }).on('line', (line) => take(deserialize(Buffer.from(line, 'base64'))));

export const emit = (event: string, value?: unknown) => process.stdout.write(toLine({ event, value }));

export function serveCalls(methods: Record<string, (...args: any[]) => unknown>) {
  return onLines(process.stdin, async ({ id, method, args }) => {
    try {
      emit(id, { result: await methods[method]!(...args) });
    } catch (error: any) {
      emit(id, { failure: { message: error.message, code: error.code } });
    }
  });
}

export class RemoteProgram extends EventEmitter {
  #lastId = 0;
  readonly #ended: Promise<never>;

  constructor(readonly child: ChildProcess) {
    super();
    let stderr = '';
    child.stderr!.on('data', (chunk) => (stderr += chunk));
    this.#ended = new Promise((_, reject) => child.once('exit', () => reject(new Error(`it ended: ${stderr}`))));
    this.#ended.catch(() => {});
    onLines(child.stdout!, ({ event, value }) => this.emit(event, value));
  }

  async call(method: string, ...args: unknown[]): Promise<any> {
    const id = `reply ${++this.#lastId}`;
    this.child.stdin!.write(toLine({ id, method, args }));
    const { result, failure } = await Promise.race([new Promise<any>((done) => this.once(id, done)), this.#ended]);
    if (failure) throw Object.assign(new Error(failure.message), failure);
    return result;
  }

  /** Ends its input, and waits for it to exit by itself. */
  async quit() {
    this.child.stdin!.end();
    await this.#ended.catch(() => {});
  }
}
