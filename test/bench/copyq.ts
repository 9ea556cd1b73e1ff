// The real CopyQ. Its command's start-up is never counted: each clock starts inside a script that is already running.
import { expect } from 'vitest';
import { end, until } from '../support/sandbox';
import { settled, type Desk } from './desk';
import { snippets } from './inputs';
import { linesOf } from './measure';

export async function startCopyQ(desk: Desk, items: number) {
  const { sandbox } = desk;
  sandbox.provide('copyq');
  const evaluate = async (script: string) =>
    (await sandbox.run('copyq', ['eval', '-'], { input: script })).stdout.trim();
  const start = async () => {
    const child = sandbox.spawn('copyq');
    await until(async () => (await evaluate('1')) === '1');
    return child;
  };

  const first = await start();
  await evaluate(`config('maxitems', ${items}); add.apply(this, ${JSON.stringify(snippets(items))})`);
  // Started afresh, it holds nothing left over from being filled.
  await evaluate('exit()');
  await until(() => first.exitCode !== null);
  await end(first);
  const child = await start();
  expect(await evaluate('size()')).toBe(String(items));
  await settled(child);

  return {
    child,
    evaluate,

    /** From a copy until it is an item. The oldest is removed first, so that only the count need be watched. */
    async timeCopy(data: Buffer) {
      const script = `remove(${items - 1}); print('ready\\n'); while (size() < ${items}) sleep(1); print('stored\\n')`;
      const watcher = sandbox.spawn('copyq', ['eval', '--', script], { stdio: ['ignore', 'pipe', 'ignore'] });
      const says = linesOf(watcher.stdout!);
      await says();
      const copiedAt = await desk.copy(data);
      await says();
      return performance.now() - copiedAt;
    },

    /** The filter of its open window. */
    async timeFilter(query: string) {
      const script = `filter(''); var start = Date.now(); filter(${JSON.stringify(query)}); Date.now() - start`;
      return Number(await evaluate(script));
    },
  };
}
