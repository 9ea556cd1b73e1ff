// The terminals that we know, and how each one pastes.
import type { Config } from '../config/schema';
import { namesOf, type App, type Chord } from '../desktop/desktop';

export interface Terminal {
  pasteKey: Chord;
  /** Its paste key reads PRIMARY, so an offer on the clipboard never reaches it. */
  readsPrimary: boolean;
}

/** A window class, Wayland app id, bundle id or program name; and a paste key, if not the system's usual one. */
type Row = [apps: string, pasteKey?: string];

const TERMINALS: Row[] = [
  // On several systems
  ['alacritty, kitty, ghostty, wezterm, wezterm-gui, warp, warp-stable, tabby, rio, contour, wave, waveterm'],
  ['co.zeit.hyper, hyper, termius'],
  // Linux
  ['gnome-terminal, gnome-terminal-server, org.gnome.terminal, org.gnome.console, kgx, ptyxis, blackbox'],
  ['konsole, yakuake, qterminal, xfce4-terminal, mate-terminal, lxterminal, io.elementary.terminal'],
  ['foot, footclient, tilix, terminator, terminology, guake, tilda, sakura, roxterm, cool-retro-term'],
  ['deepin-terminal, cosmicterm, termite, st, st-256color'],

  ['xterm, uxterm, koi8rxterm, urxvt, rxvt, mlterm', 'Shift+Insert'],
  // macOS
  ['com.apple.terminal, iterm2, org.tabby'],
  // Windows
  ['windowsterminal'],
  [
    'conhost, openconsole, cmd, powershell, pwsh, wsl, ubuntu, mintty, putty, conemu, conemu64, mobaxterm',
    'Shift+Insert',
  ],
];

const EDITORS: Row[] = [
  ['code, code-oss, code - insiders, code-insiders, vscode, vscodeinsiders, codium, vscodium, windsurf, zed, kiro'],
  ['cursor, com.todesktop.230313mzl4w4u92, antigravity, com.google.android.studio, studio64'],
  ...['idea', 'intellij', 'pycharm', 'webstorm', 'goland', 'clion', 'rider', 'phpstorm', 'rubymine', 'rustrover'].map(
    (name): Row => [`${name}, ${name}64, jetbrains-${name}, jetbrains-${name}-ce, com.jetbrains.${name}.ce`],
  ),
];

export function parseChord(text: string): Chord {
  const modifiers = text.toLowerCase().split('+');
  const key = modifiers.pop() ?? '';
  return { key, modifiers: modifiers as Chord['modifiers'] };
}

/** The paste key of every app that is not a terminal. */
export const usualPasteKey = (platform = process.platform): Chord =>
  parseChord(platform === 'darwin' ? 'Meta+V' : 'Ctrl+V');

function rowOf(app: App | undefined, rows: Row[]): Row | undefined {
  const names = app ? namesOf(app) : [];
  return rows.find(([apps]) => names.some((name) => apps.includes(name) && apps.split(', ').includes(name)));
}

function pastingWith(key: string, platform: NodeJS.Platform): Terminal {
  const pasteKey = parseChord(key);
  return { pasteKey, readsPrimary: platform === 'linux' && pasteKey.key === 'insert' };
}

export function terminalFor(app: App | undefined, config: Config, platform = process.platform): Terminal | undefined {
  const { terminals, editors } = config.paste;
  const own = terminals.map((terminal): Row => [terminal.app.toLowerCase().replace(/\.exe$/, ''), terminal.pasteKey]);
  const row = rowOf(app, [...own, ...TERMINALS, ...(editors ? EDITORS : [])]);
  return row && pastingWith(row[1] ?? (platform === 'darwin' ? 'Meta+V' : 'Ctrl+Shift+V'), platform);
}

/**
 * The key that we press to paste text. On Linux only Shift+Insert pastes both in an editor and in its terminal, and
 * in a terminal that we don't know; but it costs the user PRIMARY, so other apps get it only if `mayBeTerminal`.
 */
export function textPasteFor(
  app: App | undefined,
  config: Config,
  mayBeTerminal: boolean,
  platform = process.platform,
): Terminal {
  const terminal = terminalFor(app, { ...config, paste: { ...config.paste, editors: false } }, platform);
  if (terminal) return terminal;
  if (platform === 'linux' && (mayBeTerminal || rowOf(app, EDITORS))) return pastingWith('Shift+Insert', platform);
  return { pasteKey: usualPasteKey(platform), readsPrimary: false };
}
