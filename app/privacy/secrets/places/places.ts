// Secrets that have no shape of their own, and are known by the words around them.
import { callArguments, passwordAfterQuotedUser } from './calls';
import { collections } from './collections';
import { COMMAND_ARGUMENTS, passwordAfterUser, passwordWithUser } from './commands';
import { CONFIG_FILES } from './config-files';
import { CONTEXT_RULES } from './context-rules';
import { combined } from './cues';
import { disguisedPassword, labelledPasswords } from './labelled-passwords';
import { namedValues } from './named/named-values';
import { devicePassword } from './network-devices';
import { SPACED_SECRETS } from './spaced-secrets';
import { tables } from './tables';

/** The more specific first: where two overlap, the first gives the label. */
export const findByPlace = combined([
  ...CONTEXT_RULES,
  passwordAfterQuotedUser,
  ...CONFIG_FILES,
  ...COMMAND_ARGUMENTS,
  passwordAfterUser,
  passwordWithUser,
  namedValues,
  collections,
  labelledPasswords,
  tables,
  callArguments,
  devicePassword,
  ...SPACED_SECRETS,
  disguisedPassword,
]);
