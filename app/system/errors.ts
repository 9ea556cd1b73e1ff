export type ErrorCode =
  | 'invalid_input'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'too_many'
  | 'timeout'
  | 'unavailable';

/** A failure whose message names the cause and what to do next. It never holds clip content. */
export class UserError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** `ENOENT`, `SQLITE_FULL` and the like. */
export const codeOf = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;
