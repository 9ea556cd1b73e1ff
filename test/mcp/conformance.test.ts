import { once } from 'node:events';
import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageRoot } from '../../app/system/package';
import { useRig } from '../operations/rig';

const SUITE = pathToFileURL(join(packageRoot, 'node_modules/@modelcontextprotocol/conformance/dist/index.js'));
/** The other scenarios call tools of fixed names that only the suite's sample server has. */
const SCENARIOS = 'server-initialize ping tools-list resources-list prompts-list dns-rebinding-protection'.split(' ');

const rig = useRig();
let proxy: Server;
const proxyPort = () => (proxy.address() as AddressInfo).port;

// The suite can't send a token, so a proxy adds it. A Host or Origin that is not the proxy's own passes unchanged.
beforeAll(async () => {
  proxy = createServer((incoming, response) => {
    const { port, token } = rig.sandbox;
    const headers = JSON.parse(JSON.stringify(incoming.headers).replaceAll(`:${proxyPort()}"`, `:${port}"`));
    headers.authorization = `Bearer ${token}`;
    const target = { host: '127.0.0.1', port, method: incoming.method, path: incoming.url, headers };
    const forwarded = request(target, (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)));
    incoming.pipe(forwarded.on('error', () => response.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => void proxy.close());

test.for(SCENARIOS)('the MCP conformance scenario %s passes', async (scenario) => {
  const url = `http://127.0.0.1:${proxyPort()}/mcp`;
  // It needs Node 22, so it runs on Electron's, where its argument parser counts correctly only under -e.
  const args = ['-e', `import('${SUITE}')`, 'server', '--url', url, '--scenario', scenario];
  const { code, stdout, stderr } = await rig.sandbox.run(process.execPath, args, {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
  expect(stdout + stderr).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  expect(code).toBe(0);
});
