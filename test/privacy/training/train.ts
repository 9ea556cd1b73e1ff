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
  const { vocabulary, weights } = fit(examples);
  const unit = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 127;
  const model = {
    unit,
    vocabulary: Buffer.from(Uint32Array.from(vocabulary).buffer).toString('base64'),
    weights: Buffer.from(Int8Array.from(weights, (weight) => Math.round(weight / unit))).toString('base64'),
  };
  writeFileSync('app/privacy/secrets/learned/model.json', `${JSON.stringify(model, null, 2)}\n`);
  const secrets = examples.filter(({ isSecret }) => isSecret).length;
  console.log(`Trained on ${secrets} secrets and ${examples.length - secrets} other values.`);
}

void train(process.argv.slice(2));
