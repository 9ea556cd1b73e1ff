// The licences of every package that the product imports, and of all that those depend on.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

const SOURCE_FOLDERS = ['app', 'main', 'renderer'];
const IMPORTED_PACKAGE = /(?:\bfrom |\bimport[ (])'((?:@[\w.-]+\/)?\w[\w.-]*)['/]/g;

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const manifestOf = (folder: string) => JSON.parse(read(folder, 'package.json')) as Manifest;
const dependenciesOf = ({ dependencies, optionalDependencies }: Manifest) =>
  Object.keys({ ...dependencies, ...optionalDependencies });

function importedPackages(root: string): string[] {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.tsx?$/.test(file))
      .map((file) => read(root, folder, file)),
  );
  const names = sources.flatMap((source) => [...source.matchAll(IMPORTED_PACKAGE)].map(([, name = '']) => name));
  // Electron comes with its own notices.
  return names.filter((name) => name !== 'electron');
}

/** Where Node would find it. Another system's optional package is nowhere. */
function locate(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name);
  if (existsSync(join(folder, 'package.json'))) return folder;
  return dirname(from) === from ? undefined : locate(name, dirname(from));
}

function noticeOf(folder: string): string {
  const { name, version, license = 'see below' } = manifestOf(folder);
  const files = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
  const texts = files.filter((file) => /^(licen[cs]e|copying|notice)/i.test(file)).map((file) => read(folder, file));
  // Some packages state their terms only in the README, and a prebuilt binary lists its parts there.
  const readme = files.find((file) => /^readme/i.test(file));
  if (readme && (texts.length === 0 || license.includes(' AND '))) {
    texts.push(/^#* *licen[cs](e|ing)\b[^]*/im.exec(read(folder, readme))?.[0] ?? '');
  }
  return [`${name} ${version} (${license})`, ...texts.map((text) => text.trim())].filter(Boolean).join('\n\n');
}

export function packageNotices(root: string): string[] {
  const folders = new Set<string>();
  function visit(names: string[], from: string): void {
    for (const folder of names.map((name) => locate(name, from))) {
      if (!folder || folders.has(folder)) continue;
      folders.add(folder);
      visit(dependenciesOf(manifestOf(folder)), folder);
    }
  }
  visit([...importedPackages(root), ...dependenciesOf(manifestOf(root))], root);
  return [...new Set([...folders].map(noticeOf))].sort();
}
