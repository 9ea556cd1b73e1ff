// The main job, with nothing stood in for but the model: the tray app, a real terminal and the real Claude Code.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inspectImage } from '../../app/images/inspect';
import { pathsAsText } from '../../app/paste/path-text';
import { Claude, imagesIn, isolate, type Tui } from '../support/claude';
import { screenshotPng } from '../support/pictures';
import { Sandbox, until } from '../support/sandbox';
import { XDisplay } from '../support/x-display';

let sandbox: Sandbox;
let display: XDisplay;
let claude: Claude;

beforeAll(async () => {
  isolate();
  sandbox = await Sandbox.create();
  display = await XDisplay.start(sandbox, { windowManager: true });
  claude = await Claude.start(sandbox);
  await sandbox.startService('tray');
});
afterAll(async () => {
  await claude.close();
  await sandbox.close();
});

async function copyImage(png: Buffer): Promise<string> {
  await display.copy(png, 'image/png');
  return until(async () => {
    const { body } = await sandbox.rest('clipboard.get');
    return body.metadata.size === png.length && body.file;
  });
}

async function submitWhenShown(session: Tui, chip: string) {
  await session.shows(chip);
  return imagesIn(await session.submit());
}

// There is no xclip on Claude Code's PATH, so the image can only have come as our path.
test.each(['xfce4-terminal', 'kitty'] as const)('Ctrl+Shift+V in %s sends a 4K screenshot once', async (name) => {
  const session = await claude.openTui();
  const terminal = await display.openTerminalWith(name, session.attachCommand);
  await until(() => session.tmux(['list-clients']));
  await copyImage(screenshotPng(3840, 2160, name.length));
  await until(async () => (await display.targets()).includes('UTF8_STRING'));

  await display.xdotool('key', 'ctrl+shift+v');
  const images = await submitWhenShown(session, '[Image #1]');
  // Claude Code scales it down for the model.
  expect(images.map(inspectImage)).toMatchObject([{ width: 2000, height: 1125 }]);
  await terminal.close();
});

test('three staged paths pasted together arrive as three images', async () => {
  const pngs = [1, 2, 3].map((seed) => screenshotPng(100 * seed, 80, seed));
  const paths = [];
  for (const png of pngs) paths.push(await copyImage(png));
  const session = await claude.openTui();
  await session.paste(pathsAsText(paths));
  expect(await submitWhenShown(session, '[Image #3]')).toEqual(pngs);
});
