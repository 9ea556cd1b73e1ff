import { describe, expect, test } from 'vitest';
import { isWsl, parseLayout, toLinuxPath, toWindowsPath, toWslStylePath } from '../../app/desktop/wsl/paths';

const MOUNTS = String.raw`/dev/sdc / ext4 rw,relatime 0 0
drivers /usr/lib/wsl/drivers 9p ro,aname=drivers;fmask=222 0 0
C:\134 /mnt/c 9p rw,noatime,aname=drvfs;path=C:\;uid=1000;gid=1000;symlinkroot=/mnt/,mmap 0 0
drvfs /data\040disk 9p rw,aname=drvfs;path=D:\;uid=1000,mmap 0 0
E: /media/stick drvfs rw,noatime 0 0
\134\134nas\134photos /srv/photos 9p rw,aname=drvfs;path=UNC\nas\photos;symlinkroot=/mnt/ 0 0
`;
const layout = parseLayout(MOUNTS, '', 'Ubuntu');

describe('a pasted Windows path', () => {
  test.each([
    [String.raw`C:\Users\x\a.png`, '/mnt/c/Users/x/a.png'],
    [String.raw`"c:\Users\Zoë £\a 🌸.png"`, '/mnt/c/Users/Zoë £/a 🌸.png'],
    [`'C:/Users/x/a.png' \r\n`, '/mnt/c/Users/x/a.png'],
    [String.raw`\\?\C:\long\a.png`, '/mnt/c/long/a.png'],
    [String.raw`D:\a.png`, '/data disk/a.png'],
    [String.raw`E:\a.png`, '/media/stick/a.png'],
    [String.raw`F:\a.png`, '/mnt/f/a.png'],
    [String.raw`\\NAS\photos\a.png`, '/srv/photos/a.png'],
    [String.raw`\\wsl.localhost\Ubuntu\home\x\a.png`, '/home/x/a.png'],
    [String.raw`"\\wsl$\ubuntu\home\x y"`, '/home/x y'],
  ])('%s becomes %s', (text, path) => expect(toLinuxPath(text, layout)).toBe(path));

  test.each([
    '',
    '/tmp/a.png',
    '// a comment',
    'C: is full',
    String.raw`see C:\a.png`,
    String.raw`"C:\a.png" "C:\b.png"`,
    String.raw`C:\a.png C:\b.png`,
    'C:\\a.png\nmore',
    String.raw`C:\Users\x> dir`,
    String.raw`\\wsl.localhost\Debian\home\x`,
    String.raw`\\nas\photos2\a.png`,
  ])('%j is left alone', (text) => expect(toLinuxPath(text, layout)).toBeUndefined());

  test.each([
    ['[automount]\nroot = /win/\n', '/win/c/a.png'],
    ['\ufeff[AutoMount]\r\nenabled=true\r\n\r\nRoot="/my drives" # moved\r\n', '/my drives/c/a.png'],
    ['[boot]\nroot=/no\n[automount]\n# root=/no\nroot=/ # top\n', '/c/a.png'],
    ['[automount]\nenabled=true\n[other]\nroot=/no\n', '/mnt/c/a.png'],
  ])('follows the automount root of %j', (conf, path) => {
    expect(toLinuxPath('C:\\a.png', parseLayout('', conf))).toBe(path);
  });
});

test('Windows spells a path for a distribution with the default mounts', () => {
  expect(toWslStylePath(String.raw`C:\Users\x y\a.png`)).toBe('/mnt/c/Users/x y/a.png');
  expect(toWslStylePath(String.raw`\\wsl.localhost\Debian\tmp\a.png`)).toBe('/tmp/a.png');
  expect(toWslStylePath(String.raw`\\nas\a.png`)).toBe(String.raw`\\nas\a.png`);
});

test('a Linux path is spelled for Windows', () => {
  expect(toWindowsPath('/mnt/c/Users/a.png', layout)).toBe(String.raw`C:\Users\a.png`);
  expect(toWindowsPath('/mnt/cd/a.png', layout)).toBe(String.raw`\\wsl$\Ubuntu\mnt\cd\a.png`);
  expect(toWindowsPath('/tmp/a.png', parseLayout('', ''))).toBeUndefined();
});

test.runIf(process.platform === 'linux')("WSL is known by its distribution's name", () => {
  expect(isWsl({ WSL_DISTRO_NAME: 'Ubuntu' })).toBe(true);
});
