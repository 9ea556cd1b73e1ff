import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Emitter } from '../app/system/emitter';

/** Whether the welcome is still due. That is no setting, so it lives in the profile. */
export class FirstRun {
  readonly #finished = new Emitter();
  readonly onFinished = this.#finished.on;
  readonly #marker: string;
  #pending: boolean;

  constructor(profile: string) {
    this.#marker = join(profile, 'welcomed');
    this.#pending = !existsSync(this.#marker);
  }

  get pending(): boolean {
    return this.#pending;
  }

  finish(): void {
    this.#pending = false;
    this.#finished.emit();
    writeFileSync(this.#marker, '', { mode: 0o600 });
  }
}
