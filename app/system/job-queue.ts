import { withDeadline } from './deadline';
import { codeOf, UserError } from './errors';
import { Queue } from './queue';

/** Hands a process one job at a time, so that a crash or hang costs only the job that caused it. */
export class JobQueue<Peer extends { close(): Promise<void> }> {
  readonly #queue = new Queue();
  #isClosed = false;

  constructor(
    private readonly peer: Peer,
    private readonly name: string,
    private readonly deadlineMs: number,
  ) {}

  run<T>(job: (peer: Peer) => Promise<T>): Promise<T> {
    // The peer may have died of something else, so the job gets one more try in a new one.
    const retry = (error: unknown) => (codeOf(error) === 'unavailable' ? this.#attempt(job) : Promise.reject(error));
    return this.#queue.run(() => this.#attempt(job).catch(retry));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.peer.close();
  }

  async #attempt<T>(job: (peer: Peer) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new UserError('unavailable', `${this.name} has been shut down.`);
    const message = `${this.name} took more than ${this.deadlineMs / 1000} s and was stopped.`;
    try {
      return await withDeadline(job(this.peer), this.deadlineMs, message);
    } catch (error) {
      if (codeOf(error) === 'timeout') await this.peer.close();
      throw error;
    }
  }
}
