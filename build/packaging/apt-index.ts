// Makes a folder of .deb files a flat APT repository, which needs no subfolders and so fits a release page.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { project } from './project';

/** `signingKey` names a secret key in gpg's keyring. apt accepts an unsigned index only if told to trust it. */
export function writeAptIndex(folder: string, signingKey?: string): void {
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: folder });
  const write = (file: string, content: Buffer) => writeFileSync(join(folder, file), content);

  for (const stale of ['Release', 'InRelease']) rmSync(join(folder, stale), { force: true });
  const packages = run('apt-ftparchive', 'packages', '.').toString().replaceAll('Filename: ./', 'Filename: ');
  write('Packages', Buffer.from(packages));
  write('Packages.gz', gzipSync(packages));
  write('Release', run('apt-ftparchive', '-o', `APT::FTPArchive::Release::Origin=${project.name}`, 'release', '.'));
  if (!signingKey) return;
  write('InRelease', run('gpg', '--batch', '--local-user', signingKey, '--clearsign', '--output', '-', 'Release'));
  write(`${project.name}.asc`, run('gpg', '--armor', '--export', signingKey));
}
