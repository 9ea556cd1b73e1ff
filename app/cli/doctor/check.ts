import { messageOf } from '../../system/errors';

/** `warn` works less well than it could; `fail` is broken, and makes the exit code 1. */
export interface Finding {
  status: 'ok' | 'warn' | 'fail';
  detail: string;
  fixes: string[];
}

export interface Check extends Finding {
  name: string;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail, fixes: [] });
export const warn = (detail: string, ...fixes: string[]): Finding => ({ status: 'warn', detail, fixes });
export const failed = (detail: string, ...fixes: string[]): Finding => ({ status: 'fail', detail, fixes });

/** Runs a probe. If it throws, the error is the finding, with `fix` as the remedy. */
export async function check(name: string, probe: () => Finding | Promise<Finding>, fix: string): Promise<Check> {
  try {
    return { name, ...(await probe()) };
  } catch (error) {
    return { name, ...failed(messageOf(error), fix) };
  }
}
