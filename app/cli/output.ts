// What reaches stdout and stderr. A pipe gets exact bytes; a terminal gets nothing that could drive it.
import { codeOf } from '../system/errors';

/** The command line is wrong, which is exit code 2. */
export class UsageError extends Error {}

const CONTROL_CODES = /(?![\t\n]|\r\n)\p{Cc}/gu;
const LINE_BREAKS = /[\t-\r\u2028\u2029]+/g;
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

function pictureOf(control: string): string {
  const code = control.charCodeAt(0);
  if (code < 0x20) return String.fromCharCode(0x2400 + code);
  return code === 0x7f ? '␡' : '\ufffd';
}

/** Shows control codes as symbols, ESC as ␛. Tabs and line ends stay. */
export const printable = (text: string): string => text.replace(CONTROL_CODES, pictureOf);

/** For a listing, which reaches a terminal even through a pipe. */
export const oneLine = (text: string): string =>
  printable(text.replace(LINE_BREAKS, ' ').replace(DIRECTION_MARKS, '')).trim();

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Writes exact bytes, and resolves once they are out. A reader that has left, such as `head`, ends us quietly. */
export function write(data: string | Uint8Array): Promise<void> {
  // The write's own callback deals with the error.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => undefined);
  return new Promise((resolve, reject) => {
    process.stdout.write(data, (error) => {
      if (codeOf(error) === 'EPIPE') process.exit();
      return error ? reject(error) : resolve();
    });
  });
}

export const say = (text: string): Promise<void> => write(`${printable(text)}\n`);

/** One line. JSON.stringify leaves DEL and the C1 codes unescaped. */
export const sayJson = (value: unknown): Promise<void> =>
  write(`${JSON.stringify(value).replace(/\p{Cc}/gu, (code) => `\\u00${code.charCodeAt(0).toString(16)}`)}\n`);

export interface JsonOption {
  json?: boolean;
}

export const report = ({ json }: JsonOption, value: unknown, text: string): Promise<void> =>
  json ? sayJson(value) : say(text);

export const complain = (message: string): void => console.error('%s', `claude-utils: ${printable(message)}`);

/** Says what went wrong and makes the exit code 1, for a command that carries on with the rest of its work. */
export function fail(message: string): void {
  complain(message);
  process.exitCode = 1;
}

/** Rows of a label and a value, with the values lined up. */
export function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, value]) => `${label.padEnd(width)}  ${value}`).join('\n');
}

export async function confirm(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  process.stderr.write(`${question} [y/N] `);
  for await (const answer of createInterface({ input: process.stdin })) {
    process.stdin.pause();
    return /^\s*y(es)?\s*$/i.test(answer);
  }
  return false;
}
