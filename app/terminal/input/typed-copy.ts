// In `type` mode the tray app answers the paste key too, by typing the path. The wrapper has pasted it already.

const EXPECTED_FOR_MS = 3000;
const BETWEEN_KEYS_MS = 150;

export class TypedCopyFilter {
  #spellings: string[] = [];
  #expires = 0;
  #held = '';
  #timer?: NodeJS.Timeout;

  constructor(private readonly forward: (bytes: Buffer) => void) {}

  /** Drops `text` once, if it is the very next thing typed. */
  expect(text: string): void {
    this.#spellings = [text, `@${text}`].map((spelling) => Buffer.from(spelling).toString('latin1'));
    this.#expires = performance.now() + EXPECTED_FOR_MS;
  }

  push(bytes: Buffer): void {
    if (this.#spellings.length === 0) return this.forward(bytes);
    const isLate = this.#held === '' && performance.now() > this.#expires;
    this.#held += bytes.toString('latin1');
    const copy = this.#spellings.find((spelling) => this.#held.startsWith(spelling));
    if (copy && !isLate) this.#held = this.#held.slice(copy.length);
    if (copy || isLate || !this.#spellings.some((spelling) => spelling.startsWith(this.#held))) return this.flush();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), BETWEEN_KEYS_MS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    if (this.#held) this.forward(Buffer.from(this.#held, 'latin1'));
    this.#held = '';
    this.#spellings = [];
  }
}
