// The commands that prompts and key bindings run.
import { test } from 'vitest';
import { entryFile } from '../../app/system/package';
import { openDesk } from './desk';
import { freshText } from './inputs';
import { compare } from './measure';

test('commands', async () => {
  const desk = await openDesk();
  await desk.serve('clipd', 100_000);
  for (const command of ['clip get', 'history list', 'status']) {
    await desk.copy(freshText(200).data);
    await compare({
      path: `\`${command}\``,
      beside: '`node -e 0`',
      target: 2,
      ours: () => desk.time(`node ${entryFile('cli')} ${command}`),
      theirs: () => desk.time('node -e 0'),
    });
  }
});
