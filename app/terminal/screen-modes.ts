// Follows the modes that a program sets in the terminal, so that those it leaves on when it dies can be undone.

/** Cursor keys, wrapping, the cursor, the alternate screen, mouse and focus reports, pastes, theme reports. */
const FOLLOWED = new Set([1, 7, 25, 47, 1047, 1049, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2031]);
const ON_AT_FIRST = new Set([7, 25]);
// Mode 2026 brackets every frame, and the terminal ends it by itself.
// eslint-disable-next-line no-control-regex
const MODE_CHANGE = /\x1b\[([?<>])(?!2026[hl])([\d;]{0,40})([hlmu])/g;
const LONGEST_CHANGE = 44;
const ESC = 0x1b;

export class ScreenModes {
  readonly #changed = new Set<number>();
  #keyboardLevels = 0;
  #modifiesOtherKeys = false;
  #unfinished = '';

  see(output: Buffer): void {
    if (!this.#unfinished && !output.includes(ESC)) return;
    const text = this.#unfinished + output.toString('latin1');
    let end = 0;
    for (const { 0: whole, 1: prefix, 2: parameters = '', 3: final, index } of text.matchAll(MODE_CHANGE)) {
      this.#apply(`${prefix}${final}`, parameters.split(';').map(Number));
      end = index + whole.length;
    }
    const last = text.lastIndexOf('\x1b');
    this.#unfinished = last >= Math.max(end, text.length - LONGEST_CHANGE) ? text.slice(last) : '';
  }

  /** What puts the terminal back. Empty if the program did that itself. */
  undo(): string {
    // Each screen has its own stack of keyboard modes, so that goes first.
    return [
      this.#keyboardLevels > 0 ? `\x1b[<${this.#keyboardLevels}u` : '',
      this.#modifiesOtherKeys ? '\x1b[>4m' : '',
      ...[...this.#changed].map((mode) => `\x1b[?${mode}${ON_AT_FIRST.has(mode) ? 'h' : 'l'}`),
    ].join('');
  }

  #apply(command: string, numbers: number[]): void {
    if (command === '>u') this.#keyboardLevels++;
    if (command === '<u') this.#keyboardLevels = Math.max(0, this.#keyboardLevels - (numbers[0] || 1));
    if (command === '>m' && numbers[0] === 4) this.#modifiesOtherKeys = Boolean(numbers[1]);
    if (command !== '?h' && command !== '?l') return;
    for (const mode of numbers.filter((number) => FOLLOWED.has(number))) {
      if ((command === '?h') === ON_AT_FIRST.has(mode)) this.#changed.delete(mode);
      else this.#changed.add(mode);
    }
  }
}
