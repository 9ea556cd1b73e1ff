/** Runs jobs one at a time, in order. A failure reaches its own caller and stops nothing. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(job: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(job);
    this.#last = result.then(
      () => {},
      () => {},
    );
    return result;
  }
}
