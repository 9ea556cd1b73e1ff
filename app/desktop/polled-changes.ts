// Change events and a serial for a clipboard that has to be asked.
import { Emitter } from '../system/emitter';
import { Queue } from '../system/queue';
import type { ChangeReason } from './desktop';

export interface Look {
  /** Differs whenever the clipboard does. */
  stamp: string;
  empty: boolean;
}

export class PolledChanges {
  readonly #changed = new Emitter<ChangeReason>();
  readonly onChange = this.#changed.on;
  readonly #turns = new Queue();
  #timer?: NodeJS.Timeout;
  #closed = false;
  #stamp?: string;
  #serial = 0;

  /** `look` is given the last stamp, which the first time is undefined. */
  constructor(
    private readonly look: (last: string | undefined) => Promise<Look>,
    private readonly intervalMs: number,
  ) {
    this.#tick();
  }

  readonly serial = (): Promise<number> => this.#turns.run(() => this.#check());

  /** Makes a change that is not reported. `write` returns the stamp that it left. */
  writing(ifSerial: number | undefined, write: () => Promise<string>): Promise<boolean> {
    return this.#turns.run(async () => {
      const serial = await this.#check();
      if (ifSerial !== undefined && ifSerial !== serial) return false;
      this.#stamp = await write();
      return true;
    });
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  async #check(): Promise<number> {
    const last = this.#stamp;
    const { stamp, empty } = await this.look(last);
    this.#stamp = stamp;
    if (last === undefined || last === stamp) return this.#serial;
    this.#serial++;
    this.#changed.emit(empty ? 'cleared' : 'copied');
    return this.#serial;
  }

  #tick(): void {
    const again = () => {
      if (!this.#closed) this.#timer = setTimeout(() => this.#tick(), this.intervalMs);
    };
    // A failure that lasts reaches whoever next asks for the serial.
    this.serial().then(again, again);
  }
}
