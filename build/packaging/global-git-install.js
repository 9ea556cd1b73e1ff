// Makes `npm install --global GIT_URL` work. JavaScript, because it runs before there is a tsx.
//
// npm builds a git package by running `npm install` in a temporary clone, and passes --global on to that by mistake.
// So the clone gets no build tools, and a link to it replaces the package's folder, with the dependencies in it.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;
const isGlobalGitInstall = env._PACOTE_NO_PREPARE_ && (env.npm_config_global || env.npm_config_location === 'global');

function install(folder, flag) {
  const here = '--global=false --location=project --prefix=. --package-lock';
  execSync(`npm ci ${here} --ignore-scripts ${flag}`, { cwd: folder, stdio: 'inherit' });
}

if (isGlobalGitInstall && !existsSync('node_modules/tsx')) {
  const folder = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), env.npm_package_name);
  const isLinked = existsSync(folder) && realpathSync(folder) === realpathSync('.');
  if (isLinked) {
    unlinkSync(folder);
    mkdirSync(folder, { recursive: true });
  }
  install('.', '--include=dev');
  // Last, so that the outer npm has finished unpacking what this replaces.
  if (isLinked) {
    const manifests = ['package.json', 'package-lock.json'];
    for (const file of manifests) copyFileSync(file, join(folder, file));
    install(folder, '--omit=dev');
    for (const file of manifests) unlinkSync(join(folder, file));
  }
}
