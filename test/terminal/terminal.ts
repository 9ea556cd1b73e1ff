// The test as a terminal: it types bytes at a program and keeps the bytes that come back.
import { existsSync, readFileSync } from 'node:fs';
import { spawn, type IDisposable, type IPty } from '@lydell/node-pty';
import { onTestFinished } from 'vitest';
import { entryFile } from '../../app/system/package';
import { PtyWriter } from '../../app/terminal/pty/writer';
import { HOST_NODE, until, type Sandbox } from '../support/sandbox';

export const CLI = [HOST_NODE, entryFile('cli')];

export class Terminal {
  readonly pty: IPty;
  readonly ended: Promise<{ exitCode: number; signal?: number }>;
  readonly #writer: PtyWriter;
  readonly #chunks: Buffer[] = [];
  readonly #keeping: IDisposable;

  /** Ends with the test. */
  constructor(sandbox: Sandbox, [program, ...args]: string[], env: Record<string, string> = {}) {
    this.pty = spawn(program!, args, {
      cols: 120,
      rows: 30,
      cwd: sandbox.root,
      env: { ...sandbox.env, TERM: 'xterm-256color', ...env },
      encoding: null,
    });
    this.#keeping = this.pty.onData((chunk) => this.#chunks.push(chunk as unknown as Buffer));
    this.#writer = new PtyWriter((this.pty as any).fd, () => {});
    this.#writer.start();
    let running = true;
    this.ended = new Promise((resolve) =>
      this.pty.onExit((ending) => {
        running = false;
        this.#writer.stop();
        resolve(ending);
      }),
    );
    onTestFinished(async () => {
      if (running) this.pty.kill('SIGHUP');
      const force = setTimeout(() => this.pty.kill('SIGKILL'), 5000);
      await this.ended;
      clearTimeout(force);
    });
  }

  get bytes() {
    return Buffer.concat(this.#chunks);
  }

  get text() {
    return this.bytes.toString();
  }

  /** Stops keeping the output. */
  forget() {
    this.#keeping.dispose();
  }

  type(input: string | Buffer) {
    this.#writer.write(Buffer.from(input));
  }

  async shows(wanted: string | RegExp) {
    await until(() => (typeof wanted === 'string' ? this.text.includes(wanted) : wanted.test(this.text))).catch(() => {
      throw new Error(`the terminal never showed ${wanted}:\n${JSON.stringify(this.text.slice(-2000))}`);
    });
  }
}

/** A shell script that asks for bracketed pastes, says READY and writes its input to `file`. */
export const recorder = (file: string) => `stty raw -echo; exec 3>"${file}"; printf "\\033[?2004hREADY"; exec cat >&3`;

/** Returns a way to type at the recorder and learn what it got. */
export async function recording(terminal: Terminal, file: string) {
  await terminal.shows('READY');
  let taken = 0;
  const received = () => (existsSync(file) ? readFileSync(file).subarray(taken) : Buffer.alloc(0));
  /** Input keeps its order, so once a marker typed last has arrived, so has all that ever will. */
  return async (...inputs: (string | Buffer)[]) => {
    for (const input of [...inputs, '<end>']) terminal.type(input);
    await until(() => received().subarray(-5).toString() === '<end>').catch(() => {
      throw new Error(
        `got ${JSON.stringify(received().toString().slice(-500))}, showed ${JSON.stringify(terminal.text)}`,
      );
    });
    const bytes = received();
    taken += bytes.length;
    return bytes.subarray(0, -5).toString('latin1');
  };
}

/** The text of what must be exactly one bracketed paste. */
export function pasted(input: string) {
  const [before, text, after, ...more] = input.replaceAll('\x1b[201~', '\x1b[200~').split('\x1b[200~');
  if (before || after !== '' || more.length > 0)
    throw new Error(`not one paste: ${JSON.stringify(input.slice(0, 500))}`);
  return text!;
}
