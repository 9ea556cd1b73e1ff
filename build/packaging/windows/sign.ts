// electron-builder's signing hook. Windows keys live in hardware or in a service, each with a signing program of its own.
import { execSync } from 'node:child_process';

export function sign({ path }: { path: string }): void {
  const command = process.env.WINDOWS_SIGN_COMMAND;
  if (command) execSync(`${command} "${path}"`, { stdio: 'inherit' });
  else console.error(`Not signed, because WINDOWS_SIGN_COMMAND is not set: ${path}`);
}
