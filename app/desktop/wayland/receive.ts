import { Socket } from 'node:net';
import { UserError } from '../../system/errors';
import { MAX_CLIP_BYTES, READ_DEADLINE_MS } from '../../system/limits';
import type { Incoming } from '../incoming';
import type { Connection } from './connection';
import type { Selection } from './data-control';
import { widenPipe } from './libc';

/** Feeds `incoming` from a pipe, and takes over `fd`. */
export function pour(fd: number, incoming: Incoming, connection: Connection): void {
  const pipe = new Socket({ fd, writable: false });
  const stop = connection.onEnd((error) => pipe.destroy(error));
  // A read that was given up is drained, within limits: a closed pipe kills an owner that doesn't expect SIGPIPE.
  const patience = setTimeout(() => pipe.destroy(), READ_DEADLINE_MS);
  let discarded = 0;
  pipe
    .once('data', (chunk: Buffer) => widenPipe(fd, chunk.length))
    .on('data', (chunk: Buffer) => {
      if (!incoming.settled) incoming.add(chunk);
      else if ((discarded += chunk.length) > MAX_CLIP_BYTES) pipe.destroy();
    })
    .on('end', () => incoming.finish())
    .on('error', (error) => incoming.fail(error))
    .on('close', () => {
      stop();
      clearTimeout(patience);
    });
}

/** A pipe ends in the same way when its owner has finished and when it has died. What became of the copy tells which. */
export async function assertWhole(bytes: Buffer, selection: Selection, connection: Connection): Promise<void> {
  // The first trip may be answered in the same turn in which the compositor sees the owner go.
  await connection.roundTrip();
  await connection.roundTrip();
  if (selection.fate === 'emptied') {
    throw new UserError('unavailable', 'The program that owned the clipboard left while it was being read.');
  }
  if (selection.fate && bytes.length === 0) {
    throw new UserError('conflict', 'The clipboard changed while it was being read.');
  }
}
