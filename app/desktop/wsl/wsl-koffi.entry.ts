// Puts koffi's Windows binaries in assets/wsl/koffi, where node.exe finds them in a package installed inside WSL.
import spawn from 'cross-spawn';
import { version } from 'koffi';
import { chmodSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../../system/package';

const ARCHITECTURES = ['x64', 'arm64'];
const packageFor = (architecture: string) => `@koromix/koffi-win32-${architecture}`;

const scratch = mkdtempSync(join(tmpdir(), 'koffi-'));
try {
  // Without --force, npm refuses a package for another system. Under `npm pack --dry-run` it would inherit that flag.
  const flags = ['--prefix', scratch, '--force', '--no-dry-run', '--ignore-scripts', '--no-audit', '--loglevel=error'];
  const wanted = ARCHITECTURES.map((architecture) => `${packageFor(architecture)}@${version}`);
  const { status } = spawn.sync('npm', ['install', ...flags, ...wanted], { stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0) throw new Error(`npm could not fetch ${wanted.join(' and ')}.`);
  for (const architecture of ARCHITECTURES) {
    const binary = `win32_${architecture}/koffi.node`;
    const target = join(packageRoot, 'assets/wsl/koffi', binary);
    cpSync(join(scratch, 'node_modules', packageFor(architecture), binary), target);
    // Windows loads a library from a Linux disk only if it is executable.
    chmodSync(target, 0o755);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
