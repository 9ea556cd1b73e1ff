import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { inspectImage } from '../../app/images/inspect';
import { useRig } from '../operations/rig';
import { screenshotPng } from '../support/pictures';
import { until } from '../support/sandbox';
import { agent, TRANSPORTS } from './clients';

const rig = useRig();

describe.for(TRANSPORTS)('over %s', (transport) => {
  test('an agent reads, waits for and sets text', async () => {
    const { client, call, text } = await agent(rig.sandbox, transport);
    expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
      'clipboard.get',
      'clipboard.paste_intercept',
      'clipboard.set',
      'clipboard.watch',
      'history.get',
      'history.search',
      'screenshot.capture',
    ]);
    await expect(call('history.clear')).rejects.toThrow('no such tool');

    const copied = ` ${transport} 🌸\r\n`;
    await rig.copy(copied);
    expect(await call('clipboard.get')).toEqual({ content: [{ type: 'text', text: copied }] });
    expect(await call('clipboard.get', { format: 'video' })).toMatchObject({ isError: true });

    expect(await text('clipboard.watch', { timeoutSeconds: 0.05 })).toMatch(/^\[empty\]/);
    let [next, copies] = ['', 0];
    void text('clipboard.watch').then((reply) => (next = reply));
    await until(async () => (await rig.copy(`${transport} next ${++copies}`)) && next);
    expect(next).toMatch(/next \d+$/);

    expect(await call('clipboard.set', { data: 'no' })).toMatchObject({ isError: true });
    rig.configure({ allowWrite: true });
    expect((await call('clipboard.set', { data: `set over ${transport}` })).structuredContent.ok).toBe(true);
    expect(String(await rig.display.paste())).toBe(`set over ${transport}`);

    const long = `${transport}${'é'.repeat(40_000)}`;
    await rig.copy(long);
    const [head, rest] = (await call('clipboard.get')).content;
    expect(long.startsWith(head.text) && head.text.length > 1000 && head.text.length < 20_000).toBe(true);
    expect(readFileSync(rest.text.match(/\/\S+$/)[0], 'utf8')).toBe(long);
  });

  test("an image comes once, within a model's limits, with the original's path", async () => {
    const { client, call } = await agent(rig.sandbox, transport);
    const png = screenshotPng(2400, 300, TRANSPORTS.indexOf(transport));
    const { id } = await rig.copy(png, 'image/png');
    const result = await call('clipboard.get');
    const [image, about] = result.content;
    expect(Object.keys(result)).toEqual(['content']);
    expect(result.content).toHaveLength(2);
    expect(inspectImage(Buffer.from(image.data, 'base64'))).toEqual({ type: image.mimeType, width: 2000, height: 250 });
    expect(about.text).toContain(`2400x300, ${png.length} bytes`);
    expect(readFileSync(about.text.match(/\/\S+/)[0]).equals(png)).toBe(true);

    const { items } = (await call('history.search', { kind: 'image', limit: 1 })).structuredContent;
    expect(items).toMatchObject([{ id, copiedAt: expect.stringMatching(/Z$/) }]);
    expect((await call('history.get', { id })).content[0]).toEqual(image);
    expect((await client.getPrompt({ name: 'paste' })).messages[0]!.content).toEqual(image);
    expect((await client.listResources()).resources[2]!.uri).toBe(`clipboard://history/${id}`);
    expect((await client.readResource({ uri: 'clipboard://current' })).contents).toMatchObject([
      { blob: image.data },
      { text: about.text },
    ]);
  });
});
