/** Whatever starts returns a way to stop it. */
export type Stop = () => void;

export type Subscribe<T = void> = (listener: (value: T) => void) => Stop;

/** One typed event. Expose `on` and keep `emit`. */
export class Emitter<T = void> {
  readonly #listeners = new Set<(value: T) => void>();

  readonly on: Subscribe<T> = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  emit(value: T): void {
    for (const listener of [...this.#listeners]) listener(value);
  }
}
