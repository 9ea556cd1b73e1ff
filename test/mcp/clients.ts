// The SDK's own client, over each transport.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { entryFile } from '../../app/system/package';
import { HOST_NODE, type Sandbox } from '../support/sandbox';

export const TRANSPORTS = ['http', 'sse', 'stdio'] as const;

function transportFor(sandbox: Sandbox, kind: (typeof TRANSPORTS)[number], args: string[]) {
  if (kind === 'stdio') {
    const { env } = sandbox;
    return new StdioClientTransport({ command: HOST_NODE, args: [entryFile('cli'), ...args], env, stderr: 'ignore' });
  }
  const requestInit = { headers: { authorization: `Bearer ${sandbox.token}` } };
  return kind === 'http'
    ? new StreamableHTTPClientTransport(new URL(`${sandbox.url}/mcp`), { requestInit })
    : new SSEClientTransport(new URL(`${sandbox.url}/sse`), { requestInit });
}

/** A client that lasts until the test ends. `args` is the command line for stdio. */
export async function agent(sandbox: Sandbox, kind: (typeof TRANSPORTS)[number], args = ['mcp']) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(transportFor(sandbox, kind, args));
  const call = (name: string, input: Record<string, unknown> = {}): Promise<any> =>
    client.callTool({ name, arguments: input });
  const text = async (name: string, input?: Record<string, unknown>): Promise<string> =>
    (await call(name, input)).content.map((block: any) => block.text).join('\n');
  return { client, call, text };
}
