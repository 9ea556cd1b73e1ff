// Programs and people have endless ways to write down a secret. A trained model weighs what the rules leave.
import { setImmediate } from 'node:timers/promises';
import { PASSWORD_WORDS } from '../places/labelled-passwords';
import { isLikelyPassword } from '../places/likely-password';
import { endingAt, type Finding } from '../rule';
import { HASH_OR_UUID } from '../values';
import { candidatesIn, type Candidate } from './candidates';
import { contextFeatures } from './context-features';
import { networkOf, type Network } from './network';
import { stretchesOf } from './stretches';
import { valueFeatures } from './value-features';
import { wholeOf } from './whole-value';

/** Once so many values were judged, a form of line that was ordinary so many times is taken to be ordinary again. */
const [JUDGED_BEFORE_SKIPPING, MAX_ALIKE] = [200, 32];
/** That takes about a second, or a second for each 10 MB. What lies beyond is left to the rules. */
const mostJudgedIn = (text: string) => Math.max(20_000, text.length / 500);
/** A paste may be waiting for this thread. */
const JUDGED_A_TURN = 100;

const passwordWordAt = endingAt(new RegExp(`(?:${PASSWORD_WORDS}).{0,60}(?<! (?:for|by|from|of|user|sent to) )`, 'i'));

/** In log odds. They are lower where a miss costs more, and higher where a false alarm does. */
function oddsNeededFor({ value, start }: Candidate, text: string): number {
  // An agent often needs a text's hashes and UUIDs.
  if (HASH_OR_UUID.test(value.toLowerCase())) return 1;
  // A copy that is taken for nothing but a credential is not saved.
  if (text.length <= value.length + 2) return 0.5;
  return isLikelyPassword(value) && passwordWordAt(text, start) ? -3 : -0.5;
}

/** Among many values, some ordinary one scores well by chance. */
const marginNeededAmong = (ordinary: number) => Math.log10(Math.max(1, ordinary / 30));

export const featuresOf = (text: string, candidate: Candidate): string[] =>
  valueFeatures(candidate.value).concat(contextFeatures(text, candidate));

/** Most copies have no odd value, and never load it. */
let network: Network | undefined;

interface Verdict {
  candidate: Candidate;
  /** By how much its log odds pass those that are needed. */
  margin: number;
}

/** How many stretches of one form had a secret, and how many had none. */
interface Tally {
  secret: number;
  ordinary: number;
}

/** In a list of accounts, one line's password must not be left because it looks a little less like one. */
const MARGIN_IN_LIST = -2.5;
const isListOfSecrets = ({ secret, ordinary }: Tally) => secret > 4 * Math.max(1, ordinary);

export async function findLearned(text: string, onlyCued: boolean): Promise<Finding[]> {
  const likely: Verdict[] = [];
  const likeliestOfStretch: [Verdict, Tally][] = [];
  const tallies = new Map<number, Tally>();
  let judged = 0;
  for (const { start, end, form } of stretchesOf(text, onlyCued)) {
    const tally = tallies.get(form) ?? { secret: 0, ordinary: 0 };
    if (judged > mostJudgedIn(text)) break;
    if (judged > JUDGED_BEFORE_SKIPPING && tally.ordinary >= Math.max(MAX_ALIKE, tally.secret)) continue;
    const verdicts: Verdict[] = [];
    for (const candidate of candidatesIn(text, start, end)) {
      network ??= networkOf((await import('./model.json')).default);
      verdicts.push({ candidate, margin: network(featuresOf(text, candidate)) - oddsNeededFor(candidate, text) });
      if (++judged % JUDGED_A_TURN === 0) await setImmediate();
    }
    const [likeliest] = verdicts.sort((a, b) => b.margin - a.margin);
    likely.push(...verdicts.filter(({ margin }) => margin > 0));
    if (likeliest && likeliest.margin > MARGIN_IN_LIST) likeliestOfStretch.push([likeliest, tally]);
    tally[likeliest && likeliest.margin > 0 ? 'secret' : 'ordinary']++;
    tallies.set(form, tally);
  }
  const needed = marginNeededAmong(judged - likely.length);
  return [
    ...likely.filter(({ margin }) => margin > needed),
    ...likeliestOfStretch.filter(([, tally]) => isListOfSecrets(tally)).map(([verdict]) => verdict),
  ].map(({ candidate }) => wholeOf(text, candidate));
}
