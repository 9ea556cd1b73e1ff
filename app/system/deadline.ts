import { UserError } from './errors';

/** Settles as `work` does, or fails with `message` once the time is up. */
export function withDeadline<T>(work: Promise<T>, milliseconds: number, message: string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new UserError('timeout', message)), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
