import { Emitter } from './emitter';

/** Takes one line for the log. Never pass it clip content. */
export type Log = (message: string) => void;

export interface Notice {
  topic: string;
  message: string;
}

/** What the user should know right now, one message a topic. The window, `status` and `doctor` show them. */
export class Notices {
  readonly #messages = new Map<string, string>();
  readonly #changed = new Emitter();
  readonly onChange = this.#changed.on;

  constructor(readonly log: Log) {}

  raise(topic: string, message: string): void {
    if (this.#messages.get(topic) === message) return;
    this.#messages.set(topic, message);
    this.log(message);
    this.#changed.emit();
  }

  clear(topic: string): void {
    if (this.#messages.delete(topic)) this.#changed.emit();
  }

  list(): Notice[] {
    return [...this.#messages].map(([topic, message]) => ({ topic, message }));
  }
}
