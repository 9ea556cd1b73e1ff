// One real app for the whole file, driven by real keys.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { entryFile } from '../../app/system/package';
import { APP_ARGUMENTS, TrayApp } from '../support/app';
import { screenshotPng } from '../support/pictures';
import { freePort, Sandbox, until } from '../support/sandbox';
import { bracketed, XDisplay } from '../support/x-display';

let sandbox: Sandbox;
let display: XDisplay;
let app: TrayApp;
let terminal: Awaited<ReturnType<XDisplay['openTerminal']>>;

const unbracketed = (input: string) => input.slice(6, -6);
const textOf = (selector: string) =>
  app.page
    .locator(selector)
    .allTextContents()
    .then((all) => all.join('\n'));
const shows = (selector: string, text: string) => expect.poll(() => textOf(selector)).toContain(text);
const config = () => JSON.parse(readFileSync(join(sandbox.home, 'config.json'), 'utf8'));
const stored = async (query = {}) =>
  (await sandbox.rest('history.search', query)).body.items.map((item: any) => item.preview);

/** Opens the picker over the terminal, with just these clips, oldest first. */
async function openWith(...texts: string[]) {
  await sandbox.rest('history.clear', { pinsToo: true });
  await app.import(texts);
  await terminal.focus();
  await app.open();
}

async function runAction(name: string) {
  await app.press('ctrl+k');
  await app.page.getByRole('combobox', { name: 'Search actions' }).waitFor();
  await app.type(`${name}\n`);
}

beforeAll(async () => {
  sandbox = await Sandbox.create();
  sandbox.configure({ history: { ocr: false } });
  display = await XDisplay.start(sandbox, { windowManager: true });
  [app, terminal] = await Promise.all([
    TrayApp.launch(sandbox, display, { firstRun: true }),
    display.openTerminal('xfce4-terminal'),
  ]);
});
afterAll(async () => {
  await app?.close();
  await sandbox.close();
});

describe('the window', () => {
  afterEach(() => app.dismiss());

  it('welcomes once, with what works here', async () => {
    expect(await app.isOpen()).toBe(false);
    await app.open();
    await shows('.findings', 'Images into terminals');
    await app.page.getByRole('button', { name: 'Connect' }).click();
    await shows('.problem', 'claude');
    await app.page.getByRole('switch', { name: "Editors' terminals" }).click();
    await expect.poll(() => config().paste).toEqual({ editors: true });
    await app.press('Escape');
    await shows('.no-clips', 'Nothing copied yet');
    await app.press('Escape');
    await app.closed();
    await app.open();
    await shows('.no-clips', 'Nothing copied yet');
  });

  it('pastes what was just searched for into a terminal', async () => {
    await openWith('Café au lait', 'other', 'newest');
    await app.type('lait cafe\n');
    expect(await terminal.take()).toBe(bracketed('Café au lait'));
    await app.open();
    await app.type('oth');
    await expect.poll(() => textOf('.row mark')).toBe('oth');
    await app.press('Escape', 'ctrl+3');
    expect(await terminal.take()).toBe(bracketed('other'));
  });

  it('pastes into a GTK app', async () => {
    await app.import(['für zenity']);
    const entry = await display.openWindow('zenity', (title) => ['--entry', '--title', title], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    await app.open();
    await app.type('zenity\n');
    await app.closed();
    // A triple click makes the field's text PRIMARY, which shows that the paste has landed. Keys would mix with it.
    await until(async () => {
      await display.xdotool('mousemove', '--window', entry.window, '90', '52', 'click', '--repeat', '3', '1');
      return (await display.run('xclip', ['-o', '-selection', 'primary'])).stdout === 'für zenity';
    });
    const answer = readAll(entry.child.stdout!);
    await app.press('Return');
    expect(await answer).toBe('für zenity\n');
  });

  it('pastes three images into xterm as three paths', async () => {
    const xterm = await display.openTerminal('xterm');
    const images = [1, 2, 3].map((seed) => screenshotPng(320, 200, seed));
    for (const image of images) await app.copy(image, 'image/png');
    await app.open();
    await expect
      .poll(() =>
        app.page
          .locator('.picture img')
          .last()
          .evaluate((img: any) => img.naturalWidth),
      )
      .toBe(320);
    await app.press('Down', 'Down', 'shift+Up', 'shift+Up', 'Return');
    const paths = await until(() =>
      xterm.received().match(/\/\S+?\.png/g)?.length === 3 ? xterm.received().match(/\/\S+?\.png/g) : undefined,
    );
    expect(paths.map((path) => readFileSync(path))).toEqual(images);
    await xterm.close();
  });

  it('pastes as a path and clean, and copies only', async () => {
    await openWith('as a file', '    indented');
    await app.press('ctrl+shift+Return');
    expect(await terminal.take()).toBe(bracketed('indented'));
    await app.open();
    await app.type('as a file');
    await app.press('alt+Return');
    expect(readFileSync(unbracketed(await terminal.take()), 'utf8')).toBe('as a file');
    await app.import(['only copied']);
    await app.open();
    await app.press('ctrl+Return');
    await expect.poll(async () => (await display.paste())?.toString()).toBe('only copied');
    await terminal.focus();
    await app.press('ctrl+alt+p');
    expect(readFileSync(unbracketed(await terminal.take()), 'utf8')).toBe('only copied');
  });

  it('masks a credential, pastes it whole and keeps it off the disk', async () => {
    const secret = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'].join('_');
    await app.copy(`export GH=${secret}`);
    await terminal.focus();
    await app.open();
    await shows('.preview', 'Masked here');
    expect(await app.page.content()).not.toContain(secret.slice(8));
    await app.press('Return');
    expect(await terminal.take()).toBe(bracketed(`export GH=${secret}`));
    const files = readdirSync(sandbox.root, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
    const leaks = files
      .map((file) => join(file.parentPath, file.name))
      .filter((path) => path !== terminal.record && existsSync(path) && readFileSync(path).includes(secret));
    expect(leaks).toEqual([]);
  });

  it('shows the start of a long text, and says so', async () => {
    await openWith('a line of the log\n'.repeat(100_000));
    await shows('.preview', 'Only the start is shown');
    expect((await textOf('.preview pre')).length).toBeLessThan(20_000);
  });

  it('pins, filters, deletes, undoes and clears', async () => {
    await openWith('one', 'https://example.com/two', 'three');
    await app.press('ctrl+p', 'shift+Tab');
    await expect.poll(() => app.rows()).toEqual(['three']);
    await app.press('shift+Tab', 'shift+Tab');
    await expect.poll(() => app.rows()).toEqual(['https://example.com/two']);
    await app.press('Tab', 'Tab', 'Tab', 'Down', 'shift+Down', 'ctrl+Delete');
    await shows('.toast', 'Deleted 2 clips');
    expect(await stored()).toEqual(['three']);
    await app.press('ctrl+z');
    await expect.poll(() => app.rows()).toEqual(['three', 'https://example.com/two', 'one']);
    await app.press('ctrl+shift+Delete');
    await shows('dialog', 'Clear the history?');
    await app.press('Right', 'Return');
    await expect.poll(() => app.rows()).toEqual(['three']);
  });

  it("has the write switch and pause among its actions, and marks an agent's clip", async () => {
    await openWith('mine');
    await runAction('let agents');
    await expect.poll(() => config().allowWrite).toBe(true);
    await sandbox.rest('clipboard.set', { type: 'text/plain', data: 'from an agent' });
    await shows('.row:has(.badge)', 'from an agent');
    await runAction('pause');
    await shows('.banners', 'Capture is paused');
    await runAction('resume');
    await expect.poll(() => textOf('.banners')).toBe('');
  });

  it('asks before a lower limit evicts', async () => {
    await openWith('one', 'two', 'three');
    await app.press('ctrl+comma');
    await shows('h1', 'Settings');
    await app.press('Down', 'Tab');
    await app.type('1\n');
    await shows('dialog', 'Delete the 2 oldest clips?');
    await app.press('Return');
    await expect.poll(() => textOf('dialog')).toBe('');
    expect([config().history.maxItems, await stored()]).toEqual([undefined, ['three', 'two', 'one']]);
    await app.press('ctrl+a');
    await app.type('2\n');
    await shows('dialog', 'Delete the oldest clip?');
    await app.press('Tab', 'Return');
    await expect.poll(stored).toEqual(['three', 'two']);
    expect(config().history.maxItems).toBe(2);
  });

  it('adds an ignore rule, refusing a broken pattern, and changes the paste mode', async () => {
    await openWith('one');
    await app.press('ctrl+comma');
    await shows('h1', 'Settings');
    await app.press('Down', 'Down', 'Down', 'Tab', 'Tab', 'Tab');
    await app.type('^(otp\n');
    await shows('.problem', 'regular expression');
    await app.type(')\n');
    await expect.poll(() => config().ignore).toEqual({ patterns: ['^(otp)'] });
    await app.page.getByRole('tab', { name: 'Pasting' }).click();
    await app.page.getByRole('combobox', { name: 'Paste mode' }).selectOption('Off');
    await expect.poll(() => config().paste.mode).toBe('off');
  });

  it('follows config.json, and says when a shortcut is unusable', async () => {
    const autostart = join(sandbox.root, '.config/autostart/claude-utils-login.desktop');
    sandbox.configure({ startAtLogin: true, shortcuts: { picker: 'Ctrl+Alt+J', pastePath: 'Ctrl+Nonsense' } });
    await shows('.banners', "Ctrl+Nonsense can't paste a path");
    expect(readFileSync(autostart, 'utf8')).toContain('"--login"');
    await app.open('ctrl+alt+j');
    await app.press('ctrl+comma');
    await shows('h1', 'Settings');
    await app.press('Tab', 'Return');
    await shows('.recorder', 'Press keys');
    await app.press('ctrl+alt+v', 'Tab', 'Tab', 'space');
    await expect.poll(config).toMatchObject({ startAtLogin: false, shortcuts: { picker: 'CommandOrControl+Alt+V' } });
    await expect.poll(() => existsSync(autostart)).toBe(false);
    sandbox.configure({});
  });

  it('opens at the pointer, inside the screen, and closes on blur', async () => {
    await display.xdotool('mousemove', '1270', '100');
    await sandbox.cli(['show']);
    await until(() => app.isOpen());
    const { x, y, width } = await app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.getBounds(),
    );
    expect([x + width, y]).toEqual([1272, 76]);
    await terminal.focus();
    await app.closed();
  });

  it('says why a paste failed', async () => {
    const doomed = await display.openTerminal('xterm');
    await app.open();
    await doomed.close();
    await app.press('Return');
    await shows('.toast.error', 'Paste failed.');
    expect(terminal.received()).toBe('');
  });

  it('is sandboxed, renders no copied HTML and reaches nothing outside', async () => {
    const requests: unknown[] = [];
    const url = `http://127.0.0.1:${await freePort()}/`;
    const server = createServer((request, response) => response.end(String(requests.push(request.url))));
    server.listen(Number(new URL(url).port), '127.0.0.1');
    await openWith(`<img src="${url}"><b>bold</b>`);
    await shows('.preview pre', '<b>bold</b>');

    const seen = await app.page.evaluate(async (url) => {
      const fetched = await fetch(url).then(
        () => true,
        () => false,
      );
      const seen = {
        node: ['require', 'process'].filter((name) => name in window),
        fetched,
        opened: window.open(url),
        notifications: await Notification.requestPermission(),
        badInput: await (window as any).bridge.call('pick', { ids: 'all' }),
      };
      location.href = url;
      return seen;
    }, url);
    expect(seen).toMatchObject({ node: [], fetched: false, opened: null, notifications: 'denied' });
    expect(seen.badInput.error).toContain('ids');

    const main = await app.electron.evaluate(async ({ BrowserWindow }, preload) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      const { session } = webContents;
      const other = new BrowserWindow({ show: false, webPreferences: { session, preload } });
      await other.loadURL(webContents.getURL());
      const stranger = await other.webContents.executeJavaScript("bridge.call('state', {})");
      other.destroy();
      const { sandbox, contextIsolation, nodeIntegration } = (webContents as any).getLastWebPreferences();
      return {
        url: webContents.getURL(),
        sandbox,
        contextIsolation,
        nodeIntegration,
        disk: session.storagePath,
        stranger,
      };
    }, entryFile('preload'));
    expect(main).toEqual({
      url: 'claude-utils://window/index.html',
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      disk: null,
      stranger: { error: 'Only the window may call.' },
    });
    expect(requests).toEqual([]);
    server.close();
  });
});

describe('the app', () => {
  it('refuses a second instance for the same home', async () => {
    const { code, stderr } = await sandbox.run(process.execPath, APP_ARGUMENTS);
    expect([code, stderr]).toEqual([1, expect.stringContaining('already running')]);
  });

  it('names a port that is taken, and exits', async () => {
    const env = { CLAUDE_UTILS_HOME: join(sandbox.root, 'other-home') };
    const { code, stderr } = await sandbox.run(process.execPath, APP_ARGUMENTS, { env });
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^claude-utils: .*${sandbox.port}`, 'm'))]);
  });

  it('brings the window back after its process is killed', async () => {
    const page = () =>
      app.electron.evaluate(({ BrowserWindow }) => {
        const { webContents } = BrowserWindow.getAllWindows()[0]!;
        return webContents.isLoading() ? 0 : webContents.getOSProcessId();
      });
    await openWith('survivor', 'other');
    const killed = await page();
    process.kill(killed, 'SIGKILL');
    await until(async () => ![0, killed].includes(await page()));
    await app.closed();
    await terminal.focus();
    await app.open();
    await app.type('surv\n');
    expect(await terminal.take()).toBe(bracketed('survivor'));
  });

  it('quits cleanly on SIGTERM', async () => {
    const { child } = app;
    child.kill('SIGTERM');
    await until(() => child.exitCode !== null || child.signalCode);
    expect(child.exitCode).toBe(0);
  });

  it('quits cleanly on Ctrl+C, which reaches it from both the terminal and the CLI', async () => {
    const { child } = await sandbox.startService('tray');
    await sandbox.cli(['show']);
    await until(() => app.isOpen());
    process.kill(-child.pid!, 'SIGINT');
    await until(() => child.exitCode !== null || child.signalCode);
    expect(child.exitCode).toBe(0);
  });
});
