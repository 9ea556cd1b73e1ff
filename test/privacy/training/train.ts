// Trains app/privacy/secrets/learned/model.json: `npx tsx test/privacy/training/train.ts PATH…`.
// A path is a folder of real files, or a .jsonl file of examples. docs/secret-rules.md says which ones were used.
import { writeFileSync } from 'node:fs';
import type { Example } from './examples';
import { fit } from './fit';
import { fromFolder, fromLabelled, fromOwnTemplates } from './sources';

async function train(paths: string[]) {
  const examples: Example[] = [];
  const sources = paths.map((path) => (path.endsWith('.jsonl') ? fromLabelled(path) : fromFolder(path)));
  for (const source of [fromOwnTemplates(), ...sources]) for await (const example of source) examples.push(example);
  writeFileSync('app/privacy/secrets/learned/model.json', `${JSON.stringify(fit(examples), null, 2)}\n`);
  const secrets = examples.filter(({ isSecret }) => isSecret).length;
  console.log(`Trained on ${secrets} secrets and ${examples.length - secrets} other values.`);
}

void train(process.argv.slice(2));
