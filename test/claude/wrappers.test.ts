// The real Claude Code attaches what is pasted through the wrappers.
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Claude, imagesIn, isolate, type Tui } from '../support/claude';
import { CLAUDE_PROGRAM } from '../support/claude-isolation';
import { screenshotPng } from '../support/pictures';
import { Sandbox } from '../support/sandbox';
import { Sshd } from '../support/sshd';
import { XDisplay } from '../support/x-display';
import { CLI } from '../terminal/terminal';

beforeAll(isolate);

const png = screenshotPng(320, 200);

async function desktop({ windowManager = false } = {}) {
  const sandbox = await Sandbox.create();
  const claude = await Claude.start(sandbox);
  onTestFinished(() => claude.close().then(() => sandbox.close()));
  const display = await XDisplay.start(sandbox, { windowManager });
  // With it, Claude Code would attach a second copy if it also saw Ctrl+V.
  sandbox.provide('xclip');
  await display.copy(png, 'image/png');
  return { sandbox, claude, display };
}

/** The command that runs Claude Code on another host, as another user. */
async function overSsh(sandbox: Sandbox, claude: Claude, wrap = (command: string) => command) {
  const env = Object.fromEntries(
    Object.entries(sandbox.env).filter(([name]) => /^(ANTHROPIC_|CLAUDE_CODE_DISABLE)/.test(name)),
  );
  const sshd = await Sshd.start(sandbox, { env });
  onTestFinished(() => claude.close().then(() => sshd.close()));
  const state = {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY!.slice(-20)], rejected: [] },
    projects: { [sshd.home]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(sshd.home, '.claude.json'), JSON.stringify(state));
  copyFileSync(CLAUDE_PROGRAM, join(sshd.home, 'claude'));
  sshd.handOver();
  return [...CLI, 'ssh', ...sshd.clientOptions(), '-t', 'devbox', `cd ${sshd.home} && ${wrap('./claude')}`];
}

async function expectOneImage(session: Tui) {
  await session.shows('[Image #1]');
  expect(imagesIn(await session.submit())).toEqual([png]);
}

test.each([
  ['Ctrl+V', (session: Tui) => session.keys('C-v')],
  ['an empty paste', (session: Tui) => session.paste('')],
])('under run, %s attaches the image once', async (_, paste) => {
  const { claude } = await desktop();
  const session = await claude.openTui({ wrapper: [...CLI, 'run'] });
  await paste(session);
  await expectOneImage(session);
});

test('under run, Ctrl+Z suspends Claude Code, and pasting works after fg', async () => {
  const { claude } = await desktop();
  const script = `set -m; ${CLI.join(' ')} run claude; echo back-in-the-shell; read -r; fg`;
  const session = await claude.openTui({ command: ['bash', '-c', script] });
  await session.keys('C-z');
  await session.shows('back-in-the-shell');
  await session.keys('Enter');
  await session.shows(/^─+\n❯.*\n─+\n(?![^]*back-in-the-shell)/m);
  await session.paste('');
  await expectOneImage(session);
});

test.each([
  ['directly', (command: string) => command],
  // The server ends with the connection.
  ['in tmux', (command: string) => `tmux -u -f /dev/null new-session ${command} \\; set destroy-unattached on`],
])('over ssh, %s, an empty paste attaches the image once', async (_, wrap) => {
  const { sandbox, claude } = await desktop();
  const session = await claude.openTui({ command: await overSsh(sandbox, claude, wrap) });
  await session.paste('');
  await expectOneImage(session);
});

test("over ssh, a real terminal's paste of the offered path attaches the image once", async () => {
  const { sandbox, claude, display } = await desktop({ windowManager: true });
  await sandbox.startService();
  const session = await claude.openTui({ command: await overSsh(sandbox, claude) });
  await display.openTerminalWith('xfce4-terminal', session.attachCommand);
  await expect.poll(() => session.tmux(['list-clients'])).not.toBe('');
  await expect.poll(() => display.targets()).toContain('UTF8_STRING');
  await display.xdotool('key', 'ctrl+shift+v');
  await expectOneImage(session);
});
