import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../app/system/package';

const LISTS = join(packageRoot, 'test/packages');

/** The Debian packages in test/packages/SUITE.*.txt. Every suite needs those of the default one. */
function packagesFor(suite: string): string[] {
  const lists = readdirSync(LISTS).filter((file) => ['default', suite].some((name) => file.startsWith(`${name}.`)));
  const names = lists.flatMap((file) => readFileSync(join(LISTS, file), 'utf8').replace(/#.*/g, '').split(/\s+/));
  return [...new Set(names)].filter(Boolean);
}

/** Installed packages and the names they stand in for, as Ubuntu's libasound2t64 does for libasound2. */
function installedPackages(): Set<string> | undefined {
  const format = '${db:Status-Status} ${Package} ${Provides}\n';
  const { stdout, error } = spawnSync('dpkg-query', ['-W', '-f', format], { encoding: 'utf8', maxBuffer: 1 << 26 });
  if (error) return undefined;
  const installed = stdout.split('\n').filter((line) => line.startsWith('installed '));
  return new Set(installed.flatMap((line) => line.split(/[ ,]+/)));
}

export function installSystemPackages(suite: string): void {
  if (process.platform !== 'linux') return;
  const wanted = packagesFor(suite);
  const installed = installedPackages();
  if (!installed) return console.error(`The tests need your system's equivalents of: ${wanted.join(' ')}`);
  const missing = wanted.filter((name) => !installed.has(name));
  if (missing.length === 0) return;

  const command = `apt-get update && apt-get install -y --no-install-recommends ${missing.join(' ')}`;
  const asRoot = process.getuid?.() === 0 ? 'env' : 'sudo -n env';
  console.error(`Installing what the tests need: ${missing.join(' ')}`);
  const { status } = spawnSync(`${asRoot} DEBIAN_FRONTEND=noninteractive sh -c '${command}'`, {
    shell: true,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  if (status === 0) return;
  console.error(`They could not be installed. Run this, then try again:\n  sudo sh -c '${command}'`);
  process.exit(1);
}
