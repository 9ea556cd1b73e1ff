import type { Caller } from './caller';
import { findService, type FindOptions } from './service';

export { contentBytes, type Caller } from './caller';

/** The running service, or else the desktop itself. `write` counts only for the latter. */
export async function connect(options: FindOptions & { write?: boolean } = {}): Promise<Caller> {
  return (await findService(options)) ?? (await import('./direct')).openDirect(options);
}
