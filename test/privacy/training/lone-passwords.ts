// Trains app/privacy/secrets/alone/password-model.json: `npx tsx test/privacy/training/lone-passwords.ts FOLDER…`.
// It learns generated passwords against the words in those folders of source.
import { readFileSync, writeFileSync } from 'node:fs';
import { mayBePassword } from '../../../app/privacy/secrets/alone/lone-password';
import { featuresOf } from '../../../app/privacy/secrets/alone/password-features';
import { isWordy } from '../../../app/privacy/secrets/values';
import { hash, setOf } from '../../../app/privacy/secrets/words/word-set';
import { anyPassword, DEBIAN_GENERATORS, EFF_WORDS, SEEDED_GENERATORS, textsIn, wordsIn } from '../secret-generators';
import { fit } from './fit';

const WORD_SET_BYTES = 12_288;

// Source holds base64 data too, which is no example of what a password is not.
const isData = (word: string) =>
  word
    .match(/[\w+/-]{16,}/g)
    ?.some((run) => /[A-Z]/.test(run) && /\d/.test(run) && !isWordy(run.replace(/[\d_]{2,}/g, '')));
const ordinary = new Set<string>();
for (const folder of process.argv.slice(2)) {
  for (const [path, text] of textsIn(folder)) {
    if (/\.map$/.test(path)) continue;
    for (const word of wordsIn(text.slice(0, 60_000).replace(/\S{16,}/g, (long) => (isData(long) ? '' : long)))) {
      // Long words are plenty and easy.
      const isTaken = word.length <= 14 || hash(word) % (word.length <= 40 ? 6 : 30) === 0;
      if (isTaken && /[A-Z!#$%&*?^]/.test(word)) ordinary.add(Buffer.from(word).toString());
    }
  }
}
// Names with a number are the nearest thing to a pronounceable password, and source has too few of them.
const names = [...ordinary].filter((word) => /^[A-Za-z]{7,11}$/.test(word) && isWordy(word));
const negatives = [...ordinary, ...names.map((name, index) => name + (index % 10))].filter(mayBePassword);
const positives = [
  ...Object.values({ ...SEEDED_GENERATORS, ...DEBIAN_GENERATORS }).flatMap((generate) => generate(6000)),
  ...DEBIAN_GENERATORS.pwgen(20_000),
  ...DEBIAN_GENERATORS['apg -a 1'](20_000),
  ...DEBIAN_GENERATORS.apg(80_000),
  ...anyPassword(100_000),
].filter(mayBePassword);

const examples = [negatives, positives].flatMap((words, label) =>
  words.map((word) => ({ isSecret: label === 1, weight: 1, features: Uint32Array.from(featuresOf(word), hash) })),
);
const words = setOf(readFileSync(EFF_WORDS, 'utf8').trim().split('\n'), WORD_SET_BYTES).toString('base64');
writeFileSync(
  'app/privacy/secrets/alone/password-model.json',
  `${JSON.stringify({ ...fit(examples), words }, null, 2)}\n`,
);
console.log(`Trained on ${negatives.length} ordinary words and ${positives.length} passwords.`);
