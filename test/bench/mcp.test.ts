// `clipboard.get` through the SDK's own client, beside a minimal server on the same SDK.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { agent } from '../mcp/clients';
import { HOST_NODE } from '../support/sandbox';
import { openDesk, settled, type Desk } from './desk';
import { freshScreenshot, freshText } from './inputs';
import { compare, linesOf } from './measure';

const PEER = join(import.meta.dirname, 'peers/mcp-server.js');

async function minimalServer({ sandbox }: Desk, transport: 'http' | 'stdio') {
  const client = new Client({ name: 'bench', version: '1' });
  onTestFinished(() => client.close());
  if (transport === 'stdio') {
    await client.connect(new StdioClientTransport({ command: HOST_NODE, args: [PEER], env: sandbox.env }));
  } else {
    await linesOf(sandbox.spawn(HOST_NODE, [PEER, String(sandbox.port)], { stdio: 'pipe' }).stdout!)();
    await client.connect(new StreamableHTTPClientTransport(new URL(sandbox.url)));
  }
  return client;
}

test.each(['http', 'stdio'] as const)('over %s', async (transport) => {
  const [ours, plain] = [await openDesk({ history: { ocr: false } }), await openDesk()];
  const service = await ours.serve('tray');
  const clients = new Map([
    [ours, (await agent(ours.sandbox, transport)).client],
    [plain, await minimalServer(plain, transport)],
  ]);

  /** The first call after a fresh copy. */
  async function get(desk: Desk, format: 'text' | 'image', pause: () => Promise<unknown>) {
    const data = format === 'text' ? freshText(200).data : freshScreenshot('4K');
    await desk.copy(data, format === 'text' ? 'UTF8_STRING' : 'image/png');
    await pause();
    const start = performance.now();
    const { content }: any = await clients.get(desk)!.callTool({ name: 'clipboard.get', arguments: { format } });
    const ms = performance.now() - start;
    expect(content[0]).toMatchObject(format === 'text' ? { text: data.toString() } : { type: 'image' });
    await pause();
    return ms;
  }
  const row = (name: string, format: 'text' | 'image', pause: () => Promise<unknown>) => ({
    path: `MCP \`clipboard.get\` over ${transport === 'http' ? 'HTTP' : 'stdio'}, ${name}`,
    beside: 'a minimal server',
    ours: () => get(ours, format, pause),
    theirs: () => get(plain, format, () => sleep(20)),
  });

  await compare({ ...row('text', 'text', () => sleep(20)), target: 0.5, rounds: 50, warmUps: 10 });
  await compare({ ...row('4K image', 'image', () => settled(service, 150)), target: 0.5, rounds: 7, warmUps: 1 });
  await compare({ ...row('4K image, at the instant of the copy', 'image', async () => {}), rounds: 3, warmUps: 0 });
});
