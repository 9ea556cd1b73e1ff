// Programs and people have endless ways to write down a secret. A trained model weighs what the rules leave.
import { setImmediate } from 'node:timers/promises';
import { KiB } from '../../../system/limits';
import type { Finding } from '../rule';
import { HASH_OR_UUID } from '../values';
import { candidatesIn, type Candidate } from './candidates';
import { contextFeatures } from './context-features';
import { stretchesWith } from './stretches';
import { valueFeatures } from './value-features';
import { wholeOf } from './whole-value';

/** Settings, notes and messages are far shorter. Of longer text, only lines that speak of logging in are read. */
const WHOLE_LENGTH = 256 * KiB;
const ANY_LINE = /\S[A-Za-z]{0,32}/g;
const TELLING_LINE = /pass|pw|secret|cred|token|auth|login|user|admin|root/gi;
/** Once so many stretches of one form were ordinary, the rest are taken to be. */
const MAX_ALIKE = 32;
/** A paste may be waiting for this thread. */
const JUDGED_A_TURN = 100;

/** In log odds. Hashes and UUIDs are what an agent most often needs from a text, and a credential alone is not saved. */
function oddsNeededFor({ value }: Candidate, text: string): number {
  if (HASH_OR_UUID.test(value.toLowerCase())) return 1;
  return text.length <= value.length + 2 ? 0.5 : -0.5;
}

/** Among many values, some ordinary one scores well by chance. */
const oddsAddedAmong = (count: number) => Math.log10(Math.max(1, count / 30));

export const featuresOf = (text: string, candidate: Candidate): string[] =>
  valueFeatures(candidate.value).concat(contextFeatures(text, candidate));

/** Most copies have no odd value, and never load it. */
let model: typeof import('./model') | undefined;

export async function findLearned(text: string): Promise<Finding[]> {
  const likely: { candidate: Candidate; margin: number }[] = [];
  const ordinaryOfForm = new Map<number, number>();
  let judged = 0;
  for (const { start, end, form } of stretchesWith(text.length > WHOLE_LENGTH ? TELLING_LINE : ANY_LINE, text)) {
    const [alike, found] = [ordinaryOfForm.get(form) ?? 0, likely.length];
    if (alike >= MAX_ALIKE) continue;
    for (const candidate of candidatesIn(text, start, end)) {
      model ??= await import('./model');
      const margin = model.oddsOfSecret(featuresOf(text, candidate)) - oddsNeededFor(candidate, text);
      if (margin > 0) likely.push({ candidate, margin });
      if (++judged % JUDGED_A_TURN === 0) await setImmediate();
    }
    if (likely.length === found) ordinaryOfForm.set(form, alike + 1);
  }
  const least = oddsAddedAmong(judged - likely.length);
  return likely.filter(({ margin }) => margin > least).map(({ candidate }) => wholeOf(text, candidate));
}
