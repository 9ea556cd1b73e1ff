import { afterAll, expect, it } from 'vitest';
import { skipWelcome } from '../support/app';
import { Sandbox, until } from '../support/sandbox';
import { Sway } from '../support/sway';
import { bracketed } from '../support/x-display';

const sandbox = await Sandbox.create();
afterAll(() => sandbox.close());

it('floats on sway, and pastes the picked clip into foot each time it is opened', async () => {
  const sway = await Sway.start(sandbox);
  sandbox.provide('swaymsg', 'wtype');
  skipWelcome(sandbox);
  await sandbox.startService('tray');
  const foot = await sway.openTerminal();
  await sandbox.cli(['history', 'import', '-'], { input: '{"text":"apple"}\n{"text":"cherry"}\n{"text":"newest"}\n' });

  for (const fruit of ['apple', 'cherry']) {
    await sandbox.rest('window.show');
    const picker = await until(async () =>
      (await sway.windows()).find(({ name, focused }) => focused && name === 'claude-utils'),
    );
    expect(picker.type).toBe('floating_con');
    await sway.keys(fruit.slice(0, 3), '-k', 'Return');
    expect(await foot.take()).toBe(bracketed(fruit));
  }
});
