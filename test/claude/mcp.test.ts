// The real Claude Code calls the clipboard tools, over each transport.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { entryFile } from '../../app/system/package';
import { Claude, imagesIn, isolate } from '../support/claude';
import { screenshotPng } from '../support/pictures';
import { freePort, Sandbox } from '../support/sandbox';
import { XDisplay } from '../support/x-display';

let sandbox: Sandbox;
let display: XDisplay;
let claude: Claude;

beforeAll(isolate);
beforeEach(async () => {
  sandbox = await Sandbox.create();
  display = await XDisplay.start(sandbox);
  claude = await Claude.start(sandbox);
});
afterEach(async () => {
  await claude.close();
  await sandbox.close();
});

const setup = (...args: string[]) => sandbox.cli(['setup', ...args], { cwd: claude.project });
const userServers = () => JSON.parse(readFileSync(join(sandbox.root, '.claude.json'), 'utf8')).mcpServers;

async function expectTextAndImage(server = 'claude-utils') {
  await display.copy('copied by the user 🌸');
  const text = await claude.callTool(server, 'clipboard.get');
  expect(text.is_error).toBeFalsy();
  expect(JSON.stringify(text.content)).toContain('copied by the user 🌸');

  const png = screenshotPng(800, 600);
  await display.copy(png, 'image/png');
  expect(imagesIn([await claude.callTool(server, 'clipboard.get')])).toEqual([png]);
}

test('registered by setup, over stdio, with and without the service', async () => {
  expect((await setup()).stdout).toContain('Claude Code is connected');
  expect((await setup()).stdout).toContain('already connected');
  await expectTextAndImage();
  await sandbox.startService('tray');
  await expectTextAndImage();
  expect((await sandbox.cli(['doctor'])).stdout).toMatch(/^ok +Claude Code/m);
});

test('setup replaces its own entry, keeps the others, and undoes itself', async () => {
  await claude.run(['mcp', 'add', '--scope', 'user', 'other', '--', 'cat']);
  await claude.run(['mcp', 'add', '--scope', 'user', 'claude-utils', '--', '/gone/claude-utils', 'mcp']);
  const env = { CLAUDE_UTILS_HOME: join(sandbox.root, 'second home') };
  expect((await sandbox.cli(['setup'], { env })).code).toBe(0);
  expect(userServers()['claude-utils']).toMatchObject({ args: [entryFile('cli'), 'mcp'], env });
  expect((await setup('--remove')).stdout).toContain('is disconnected');
  expect((await setup('--remove')).stdout).toContain('was not connected');
  expect(Object.keys(userServers())).toEqual(['other']);
});

test('registered by setup --project', async () => {
  await setup('--project');
  await expectTextAndImage();
});

test.each([
  ['http', '/mcp'],
  ['sse', '/sse'],
])('over %s', async (transport, path) => {
  await sandbox.startService();
  const header = `Authorization: Bearer ${sandbox.token}`;
  await claude.run(['mcp', 'add', '--transport', transport, 'clipboard', sandbox.url + path, '--header', header]);
  await expectTextAndImage('clipboard');
});

test('an entry that runs clipd as a stdio server, alone and beside the tray app', async () => {
  symlinkSync(entryFile('cli'), join(sandbox.bin, 'claude-utils'));
  const entry = { command: 'claude-utils', args: ['clipd', '--port', String(await freePort())] };
  writeFileSync(join(claude.project, '.mcp.json'), JSON.stringify({ mcpServers: { clipboard: entry } }));
  await expectTextAndImage('clipboard');
  await sandbox.startService('tray');
  await expectTextAndImage('clipboard');
});
