import { expect, test } from 'vitest';
import { inspectImage } from '../../app/images/inspect';
import { useRig } from '../operations/rig';
import { screenshotPng } from '../support/pictures';
import { end } from '../support/sandbox';
import { XDisplay } from '../support/x-display';
import { agent } from './clients';

const rig = useRig({ service: false });

/** One transparent pixel. */
const GIF = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

test('cliptowsl gives one text block or one PNG block', async () => {
  const { client, call } = await agent(rig.sandbox, 'stdio', ['mcp', '--tools', 'cliptowsl']);
  const read = async (input?: { format: string }) => (await call('read_clipboard', input)).content;
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['read_clipboard']);
  expect(await read()).toEqual([{ type: 'text', text: expect.stringContaining('empty') }]);

  const long = '🌸 £\r\n'.repeat(20_000);
  await rig.display.copy(long);
  expect(await read({ format: 'text' })).toEqual([{ type: 'text', text: long }]);

  const png = screenshotPng(200, 100);
  await rig.display.copy(png, 'image/png');
  expect(await read()).toEqual([{ type: 'image', mimeType: 'image/png', data: png.toString('base64') }]);

  await rig.display.copy(GIF, 'image/gif');
  const [block] = await read({ format: 'image' });
  expect(inspectImage(Buffer.from(block.data, 'base64'))).toEqual({ type: 'image/png', width: 1, height: 1 });
});

test('sandbox keeps several displays apart, and what it sets stays pasteable', async () => {
  const [second, third] = [await XDisplay.start(rig.sandbox), await XDisplay.start(rig.sandbox)];
  rig.configure({ instances: { 2: second.name, 3: third.name } });
  const { client, call, text } = await agent(rig.sandbox, 'stdio', ['mcp', '--tools', 'sandbox', '--write']);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['clipboard']);
  async function clipboard(input: Record<string, unknown>) {
    const { content, structuredContent } = await call('clipboard', input);
    expect(structuredContent).toEqual({ result: JSON.parse(content[0].text) });
    return structuredContent.result;
  }

  await rig.display.copy('on one');
  expect(await clipboard({})).toEqual({ ok: true, instance: 1, text: 'on one', length: 6, empty: false });
  expect(await clipboard({ instance: 2 })).toEqual({ ok: true, instance: 2, text: '', length: 0, empty: true });
  expect(await clipboard({ action: 'set', instance: 2, text: 'two 🌸' })).toEqual({ ok: true, instance: 2, length: 5 });
  expect(await clipboard({ instance: 2 })).toMatchObject({ text: 'two 🌸' });
  await clipboard({ action: 'set', instance: 3, text: 'three' });
  await clipboard({ action: 'set', instance: 3, text: '' });
  expect(await clipboard({ instance: 3 })).toMatchObject({ text: '', empty: true });
  await third.copy(screenshotPng(20, 20), 'image/png');
  expect(await clipboard({ instance: 3 })).toMatchObject({ text: '', empty: true });

  expect(await text('clipboard', { instance: 9 })).toContain('There are: 1, 2, 3.');
  expect((await call('clipboard', { action: 'set' })).isError).toBe(true);
  await end(third.server);
  expect(await call('clipboard', { instance: 3 })).toMatchObject({ isError: true });
  expect(await clipboard({})).toMatchObject({ text: 'on one' });
  await (await XDisplay.start(rig.sandbox, { name: third.name })).copy('three is back');
  expect(await clipboard({ instance: 3 })).toMatchObject({ text: 'three is back' });

  await client.close();
  expect(String(await second.paste())).toBe('two 🌸');
});

test('sandbox writes nothing without permission', async () => {
  rig.configure({ instances: { 2: rig.display.name } });
  const { text } = await agent(rig.sandbox, 'stdio', ['mcp', '--tools', 'sandbox']);
  for (const instance of [1, 2]) {
    expect(await text('clipboard', { action: 'set', text: 'no', instance })).toContain('--write');
  }
});
