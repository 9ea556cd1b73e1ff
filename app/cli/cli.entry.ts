#!/usr/bin/env node
import { messageOf } from '../system/errors';
import { complain, UsageError } from './output';

async function main(argv: string[]): Promise<void> {
  const [command, ...rest] = argv;
  // The wrappers' arguments belong to the program that they run, so nothing here may parse them.
  if (command === 'run') process.exit(await (await import('../terminal/run')).runCommand(rest));
  if (command === 'ssh') process.exit(await (await import('../terminal/ssh')).sshCommand(rest));
  await (await import('./program')).runProgram(argv);
}

main(process.argv.slice(2)).catch((error) => {
  complain(messageOf(error));
  process.exitCode = error instanceof UsageError ? 2 : 1;
});
