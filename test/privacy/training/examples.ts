// Turns labelled texts into what the network learns from.
import { candidatesIn, type Candidate } from '../../../app/privacy/secrets/learned/candidates';
import { featuresOf } from '../../../app/privacy/secrets/learned/learned';
import { occurrencesOf } from '../../../app/privacy/secrets/rule';
import { findBySyntax, merge, struckOut } from '../../../app/privacy/secrets/scan';
import { hash } from '../../../app/privacy/secrets/words/word-set';
import type { Labelled } from './texts';

export interface Example {
  features: Uint32Array;
  isSecret: boolean;
  weight: number;
}

/** The rules have caught such a secret already, but it still teaches what one looks like. */
const WEIGHT_OF_CAUGHT = 0.25;

const overlap = (a, b) => a.start < b.end && b.start < a.end;

export const exampleOf = (text: string, candidate: Candidate, isSecret: boolean, weight: number): Example => ({
  features: Uint32Array.from(featuresOf(text, candidate), hash),
  isSecret,
  weight,
});

/** Of the candidates around a secret, the shortest is right and the others take too much. With none, its longest part is. */
export async function examplesOf(
  { text, secrets }: Labelled,
  weight: number,
  isAllLabelled = true,
): Promise<Example[]> {
  const places = secrets.flatMap((secret) => occurrencesOf(secret, '', text));
  const found = merge(await findBySyntax(text));
  const rest = struckOut(
    text,
    found.filter((finding) => !places.some((place) => overlap(place, finding))),
  );
  const candidates = [...candidatesIn(rest)].sort((a, b) => a.value.length - b.value.length);
  const examples = candidates
    .filter((candidate) => isAllLabelled && !places.some((place) => overlap(place, candidate)))
    .map((candidate) => exampleOf(rest, candidate, false, weight));
  for (const place of places) {
    const touching = candidates.filter((candidate) => overlap(place, candidate));
    const around = touching.filter((candidate) => candidate.start <= place.start && candidate.end >= place.end);
    const [right = touching.at(-1), ...longer] = around;
    if (!right) continue;
    const share = found.some((finding) => overlap(place, finding)) ? weight * WEIGHT_OF_CAUGHT : weight;
    examples.push(
      exampleOf(rest, right, true, share),
      ...longer.map((other) => exampleOf(rest, other, false, share / 4)),
    );
  }
  return examples;
}
