import { useSyncExternalStore } from 'react';

/** State that lives outside React, so that a key always acts on what is true now, painted or not. */
export class Store<State extends object> {
  readonly #listeners = new Set<() => void>();

  constructor(public state: State) {}

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }
}

export const useStore = <State extends object>(store: Store<State>): State =>
  useSyncExternalStore(store.subscribe, () => store.state);
