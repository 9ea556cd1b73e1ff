import type { Surface } from '../operations/operation';
import { UserError } from '../system/errors';
import type { Caller } from './caller';

export async function openDirect(options: { write?: boolean; display?: string; surface?: Surface }): Promise<Caller> {
  throw new UserError('unavailable', `${options.display ?? 'The desktop'} needs the service. Run: claude-utils start`);
}
