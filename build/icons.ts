// `tsx build/icons.ts`: draws the PNGs in assets/ from assets/source. They are committed, so no build needs this.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { packageRoot } from '../app/system/package';

const assets = join(packageRoot, 'assets');
const source = (name: string) => readFileSync(join(assets, 'source', `${name}.svg`), 'utf8');

async function draw(svg: string, size: number, file: string): Promise<void> {
  const path = join(assets, file);
  mkdirSync(dirname(path), { recursive: true });
  const sized = svg.replace('<svg ', `<svg width="${size}" height="${size}" `);
  await sharp(Buffer.from(sized)).png({ compressionLevel: 9 }).toFile(path);
}

// macOS wants a margin around the tile. Windows and Linux want it filled.
const withMargin = source('app');
const filled = withMargin.replace('viewBox="0 0 1024 1024"', 'viewBox="84 84 856 856"');
await draw(withMargin, 1024, 'icon-mac.png');
for (const size of [16, 24, 32, 48, 64, 128, 256, 512]) await draw(filled, size, `icons/${size}x${size}.png`);

for (const state of ['', '-paused']) {
  for (const [suffix, scale] of Object.entries({ '': 1, '@1.5x': 1.5, '@2x': 2, '@3x': 3 })) {
    await draw(source(`tray${state}`), 16 * scale, `tray/tray${state}${suffix}.png`);
  }
  // macOS tints an image whose name ends in Template to suit the menu bar.
  await draw(source(`menu-bar${state}`), 16, `tray/menu-bar${state}Template.png`);
  await draw(source(`menu-bar${state}`), 32, `tray/menu-bar${state}Template@2x.png`);
}
