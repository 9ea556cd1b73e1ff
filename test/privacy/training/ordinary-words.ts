// Makes app/privacy/secrets/words/ordinary-words.json: `npx tsx test/privacy/training/ordinary-words.ts`, on Debian 12.
import { execSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { piecesOf } from '../../../app/privacy/secrets/values';
import { setOf } from '../../../app/privacy/secrets/words/word-set';
import { textsIn } from '../secret-generators';

/** Packages of unrelated source. Those that false alarms are measured on stay out. */
const SOURCES = `ansible-core golang-1.19-src golang-github-docker-docker-dev libc6-dev libpython3.11-stdlib libruby3.1
  linux-libc-dev node-babel7 node-typescript nodejs-doc perl-modules-5.36 python3-botocore python3-pandas`.split(/\s+/);
const BITS_A_WORD = 10;
/** Fewer would let in pieces of base64, and the names of services that one project deals with. */
const MIN_FILES = 3;
const MIN_FOLDERS = 2;
/** A word that so many sources have is one that names are made of. */
const MIN_FOLDERS_OF_COMMON = 6;

function tally(lists: Iterable<string>[], least: number): string[] {
  const counts = new Map<string, number>();
  for (const list of lists) for (const word of list) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].filter(([, count]) => count >= least).map(([word]) => word);
}

const wordsOfFile = (text: string) =>
  new Set(piecesOf(text.slice(0, 60_000).replace(/[\w+/]{40,}/g, '')).map((piece) => piece.toLowerCase()));
const wordsOfFolder = (folder: string) =>
  tally(
    Array.from(textsIn(folder), ([, text]) => wordsOfFile(text)),
    MIN_FILES,
  );

const downloads = mkdtempSync(join(tmpdir(), 'words-'));
function unpacked(name: string): string {
  execSync(`apt-get download ${name} && dpkg -x ${name}_*.deb ${name}`, { cwd: downloads, stdio: 'pipe' });
  return join(downloads, name);
}

const dictionary = readFileSync(join(unpacked('wamerican'), 'usr/share/dict/american-english'), 'utf8');
const ofFolders = SOURCES.map(unpacked).map(wordsOfFolder);
rmSync(downloads, { recursive: true });
const all = new Set([...(dictionary.match(/^[a-z]+$/gm) ?? []), ...tally(ofFolders, MIN_FOLDERS)]);
const isPlural = (word: string) => word.length > 3 && word.endsWith('s') && all.has(word.slice(0, -1));
const words = [...all].filter((word) => word.length >= 3 && !isPlural(word));
const common = tally(ofFolders, MIN_FOLDERS_OF_COMMON);
const packed = (list: string[]) => setOf(list, Math.ceil((list.length * BITS_A_WORD) / 8)).toString('base64');
writeFileSync(
  'app/privacy/secrets/words/ordinary-words.json',
  `${JSON.stringify({ words: packed(words), common: packed(common) }, null, 2)}\n`,
);
console.log(`The sets have ${words.length} and ${common.length} words.`);
