// Trains app/privacy/secrets/alone/password-model.json: `npx tsx test/privacy/training/lone-passwords.ts FOLDER…`, with folders of source.
// It is a logistic regression of generated passwords against the words in those folders.
import { readFileSync, writeFileSync } from 'node:fs';
import { mayBePassword } from '../../../app/privacy/secrets/alone/lone-password';
import { featuresOf, WEIGHT_COUNT } from '../../../app/privacy/secrets/alone/password-features';
import { isWordy } from '../../../app/privacy/secrets/values';
import { setOf } from '../../../app/privacy/secrets/words/word-set';
import { anyPassword, DEBIAN_GENERATORS, EFF_WORDS, SEEDED_GENERATORS, textsIn, wordsIn } from '../secret-generators';

const UNITS = 32;
const WORD_SET_BYTES = 12_288;

// Source holds base64 data too, which is no example of what a password is not.
const isData = (word: string) =>
  word.match(/[A-Za-z\d+/]{16,}/g)?.some((run) => /[A-Z]/.test(run) && /\d/.test(run) && !isWordy(run));
const ordinary = new Set<string>();
for (const folder of process.argv.slice(2)) {
  for (const [path, text] of textsIn(folder)) {
    if (/\.map$|\.min\./.test(path)) continue;
    for (const word of wordsIn(text.slice(0, 60_000)))
      if (word.length <= 40 && /[A-Z!#$%&*?^]/.test(word)) ordinary.add(word);
  }
}
// Long words are plenty and easy.
const negatives = [...ordinary].filter(
  (word, index) => (word.length <= 14 || index % 4 === 0) && mayBePassword(word) && !isData(word),
);
// Names with a number are the nearest thing to a pronounceable password, and source has too few of them.
const names = [...ordinary].filter((word) => /^[A-Za-z]{8,11}$/.test(word) && isWordy(word));
negatives.push(...names.map((name, index) => name + (index % 10)).filter(mayBePassword));
const generators = [...Object.values(SEEDED_GENERATORS).slice(0, 2), ...Object.values(DEBIAN_GENERATORS)];
const positives = [
  ...generators.flatMap((generate) => generate(8000)),
  ...DEBIAN_GENERATORS.pwgen(20_000),
  ...DEBIAN_GENERATORS.apg(40_000),
  ...anyPassword(100_000),
].filter(mayBePassword);

const examples = [negatives, positives].flatMap((words, label) =>
  words.map((word) => ({ label, features: Uint16Array.from(featuresOf(word)) })),
);
const weights = new Float64Array(WEIGHT_COUNT);
for (const rate of [0.05, 0.03, 0.02, 0.01, 0.005, 0.002]) {
  for (let step = 0; step < examples.length; step++) {
    // A prime stride mixes the two kinds.
    const { label, features } = examples[(step * 1_000_003) % examples.length];
    let score = 0;
    for (const place of features) score += weights[place];
    const error = label - 1 / (1 + Math.exp(-score));
    for (const place of features) weights[place] += rate * error;
  }
}

const words = setOf(readFileSync(EFF_WORDS, 'utf8').trim().split('\n'), WORD_SET_BYTES);
const rounded = Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight * UNITS))));
const model = { weights: Buffer.from(rounded).toString('base64'), words: words.toString('base64') };
writeFileSync('app/privacy/secrets/alone/password-model.json', `${JSON.stringify(model, null, 2)}\n`);
console.log(`Trained on ${negatives.length} ordinary words and ${positives.length} passwords.`);
