// Where the examples come from, and how much each kind counts.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { candidatesIn } from '../../../app/privacy/secrets/learned/candidates';
import { findBySyntax, merge, struckOut } from '../../../app/privacy/secrets/scan';
import { textsIn, wordsIn } from '../secret-generators';
import { exampleOf, examplesOf, type Example } from './examples';
import { asLogged, filled, linesAround, templatesIn, withIdsPutIn, withStandInsFilled, wrapped } from './texts';
import { chance, oneOf } from './values';

const FILLINGS = 12;
/** These are the cases that tests ask for. */
const PROMISED = 'promised.txt';
const PROMISED_FILLINGS = 120;
const TEMPLATES = join(import.meta.dirname, 'templates');

/** A third of the time a template stands between others, as it would in a longer text. */
async function* fromTemplates(templates: string[], ordinary: string[], fillings = FILLINGS): AsyncGenerator<Example> {
  for (const template of templates) {
    // A double click takes one word.
    for (const text of template.includes('«!') ? [] : wordsIn(filled(template).text))
      if (!/^[A-Za-z\d+/]+=*$/.test(text) || /^[\da-f]+$/i.test(text))
        yield* await examplesOf({ text, secrets: [] }, 0.5);
    for (let count = 0; count < fillings; count++) {
      const isLogged = count % 6 === 1 && !template.includes('«!');
      const parts =
        count % 3 === 2 ? [oneOf(ordinary), template, oneOf(ordinary)] : [isLogged ? asLogged(template) : template];
      const text = parts.join(oneOf(['\n', '\n\n']));
      yield* await examplesOf(filled(count % 6 === 3 ? wrapped(text) : text), 0.5);
    }
  }
}

export async function* fromOwnTemplates(): AsyncGenerator<Example> {
  const files = readdirSync(TEMPLATES).map((name) => ({ name, templates: templatesIn(join(TEMPLATES, name)) }));
  const ordinary = files.flatMap(({ templates }) => templates).filter((template) => !template.includes('«!'));
  for (const { name, templates } of files)
    yield* fromTemplates(templates, ordinary, name === PROMISED ? PROMISED_FILLINGS : FILLINGS);
}

/** Each line of such a file is `{text, secret}` in JSON. Other values in the text may be secrets too. */
export async function* fromLabelled(path: string): AsyncGenerator<Example> {
  for (const line of readFileSync(path, 'utf8').trim().split('\n')) {
    const { text, secret } = JSON.parse(line);
    yield* await examplesOf({ text, secrets: [secret] }, 3, false);
  }
}

/** What the rules leave of a real file is taken to be ordinary. */
export async function* fromFolder(folder: string): AsyncGenerator<Example> {
  const seen = new Set<string>();
  const isNew = (key: string) => !seen.has(key) && seen.add(Buffer.from(key).toString());
  for (const [, file] of textsIn(folder)) {
    for (let count = 0; count < 3; count++)
      for (const labelled of withStandInsFilled(file))
        if (isNew(count + labelled.line)) yield* await examplesOf(labelled, 0.4, !labelled.secrets.length);
    for (const text of withIdsPutIn(file)) yield* await examplesOf({ text, secrets: [] }, 0.5);
    const rest = struckOut(file, merge(await findBySyntax(file)));
    const candidates = [...candidatesIn(rest)];
    for (const { value, start, end } of candidates) {
      // A table of data would outweigh many files.
      if (chance() > 60 / candidates.length || !isNew(value.replace(/\d/g, '0'))) continue;
      const [from, to] = linesAround(rest, start, end);
      yield exampleOf(rest.slice(from, to), { value, start: start - from, end: end - from }, false, 1);
      if (chance() < 0.15 && wordsIn(value).length > 0) yield* await examplesOf({ text: value, secrets: [] }, 1);
    }
  }
}
