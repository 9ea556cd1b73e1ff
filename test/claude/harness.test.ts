import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Claude, imagesIn, isolate } from '../support/claude';
import { screenshotPng } from '../support/pictures';
import { Sandbox } from '../support/sandbox';

beforeAll(isolate);

test('a pasted path reaches the mock API as that image', async () => {
  const sandbox = await Sandbox.create();
  const claude = await Claude.start(sandbox);
  onTestFinished(() => claude.close().then(() => sandbox.close()));
  const [path, png] = [join(sandbox.tmp, 'a.png'), screenshotPng(64, 48)];
  writeFileSync(path, png);

  const session = await claude.openTui();
  await session.paste(path);
  await session.shows('[Image #1]');
  expect(imagesIn(await session.submit())).toEqual([png]);
});
