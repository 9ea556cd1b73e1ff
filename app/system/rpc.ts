// Typed calls into a worker thread or child process that starts on demand.
import { fork } from 'node:child_process';
import { parentPort, Worker } from 'node:worker_threads';
import { codeOf, messageOf, UserError, type ErrorCode } from './errors';
import { collectWhenQuiet } from './garbage';
import { entryFile, nodeEnv } from './package';

type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => unknown };
type Request = { id: number; method: string; args: unknown[] };
type Failure = { message: string; code?: string; forUser: boolean };
type Reply = { id: number; value?: unknown; failure?: Failure };

interface Peer {
  send(request: Request): void;
  keepAlive(busy: boolean): void;
  end(): Promise<unknown>;
}

export interface RemoteOptions {
  /** The NAME of the `NAME.entry.ts` that calls `serve`. */
  entry: string;
  in: 'thread' | 'process';
  /** Ends the peer after this long without a call. The next call starts another. */
  idleMs?: number;
  /** A thread's `workerData`. */
  data?: unknown;
}

/** Bytes cross as `Uint8Array`; this makes them a Buffer again without copying. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

function startPeer(options: RemoteOptions, onReply: (reply: Reply) => void, onGone: (why: string) => void): Peer {
  if (options.in === 'thread') {
    const worker = new Worker(entryFile(options.entry), { workerData: options.data });
    worker.on('message', onReply).on('error', (error) => onGone(messageOf(error)));
    worker.on('exit', (code) => onGone(`exit code ${code}`));
    return {
      send: (request) => worker.postMessage(request),
      keepAlive: (busy) => (busy ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    };
  }
  const child = fork(entryFile(options.entry), {
    env: nodeEnv(),
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  child.on('message', onReply).on('error', (error) => onGone(error.message));
  child.on('exit', (code, signal) => onGone(signal ?? `exit code ${code}`));
  return {
    send: (request) => void child.send(request),
    keepAlive: (busy) => [child, child.channel].forEach((handle) => (busy ? handle?.ref() : handle?.unref())),
    end: async () => child.kill('SIGKILL'),
  };
}

export class Remote<Api extends Methods<Api>> {
  readonly #pending = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #peer?: Peer;
  #idleTimer?: NodeJS.Timeout;
  #lastId = 0;

  constructor(private readonly options: RemoteOptions) {}

  call<Name extends keyof Api & string>(
    method: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    clearTimeout(this.#idleTimer);
    const peer = (this.#peer ??= this.#start());
    peer.keepAlive(true);
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      peer.send({ id, method, args });
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** Ends the peer at once; calls under way fail. */
  async close(): Promise<void> {
    const peer = this.#peer;
    this.#forget('closed');
    await peer?.end();
  }

  #start(): Peer {
    const peer = startPeer(
      this.options,
      (reply) => this.#settle(reply),
      (why) => peer === this.#peer && this.#forget(why),
    );
    return peer;
  }

  #settle({ id, value, failure }: Reply): void {
    const caller = this.#pending.get(id);
    if (!caller) return;
    this.#pending.delete(id);
    if (!failure) caller.resolve(value as never);
    else if (failure.forUser) caller.reject(new UserError(failure.code as ErrorCode, failure.message));
    else caller.reject(Object.assign(new Error(failure.message), { code: failure.code }));
    if (this.#pending.size > 0) return;
    this.#peer?.keepAlive(false);
    collectWhenQuiet();
    if (this.options.idleMs) this.#idleTimer = setTimeout(() => void this.close(), this.options.idleMs).unref();
  }

  #forget(why: string): void {
    clearTimeout(this.#idleTimer);
    this.#peer = undefined;
    const message = `The ${this.options.entry} ${this.options.in} stopped (${why}). It starts again on the next use.`;
    for (const caller of this.#pending.values()) caller.reject(new UserError('unavailable', message));
    this.#pending.clear();
  }
}

/** The far side of a `Remote`. */
export function serve<Api extends Methods<Api>>(api: Api): void {
  const send = (reply: Reply) => (parentPort ? parentPort.postMessage(reply) : process.send?.(reply));
  const answer = async ({ id, method, args }: Request) => {
    try {
      send({ id, value: await api[method as keyof Api](...(args as never[])) });
    } catch (error) {
      send({ id, failure: { message: messageOf(error), code: codeOf(error), forUser: error instanceof UserError } });
    }
  };
  if (parentPort) parentPort.on('message', answer);
  else process.on('message', answer).on('disconnect', () => process.exit());
}
