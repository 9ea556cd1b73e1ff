// Stills of the real screen, each held for a set time under a caption, so that a busy machine gives the same film.
import sharp from 'sharp';
import type { XDisplay } from '../support/x-display';
import { draw, SCREEN } from './props';

const BAR_HEIGHT = 64;

export interface Caption {
  text: string;
  keys?: string[];
}

function captionBar({ text, keys = [] }: Caption): string {
  let right = SCREEN.width - 24;
  const caps = keys.toReversed().map((key) => {
    const width = 26 + 10 * key.length;
    const left = right - width;
    right = left - 8;
    return `<rect x="${left}" y="14" width="${width}" height="36" rx="8" fill="#6c5ded"/>
      <text x="${left + width / 2}" y="38" font-size="18" text-anchor="middle">${key}</text>`;
  });
  return `<g transform="translate(0 ${SCREEN.height})" fill="#fff" font-weight="600">
    <rect width="100%" height="${BAR_HEIGHT}" fill="#1f1b4d"/>
    <text x="24" y="40" font-size="22">${text}</text>${caps.join('')}</g>`;
}

export class Film {
  readonly #frames: Buffer[] = [];
  readonly #delays: number[] = [];

  constructor(private readonly display: XDisplay) {}

  /** The screen, once it has stopped changing. */
  async screen(): Promise<Buffer> {
    let previous: Buffer | undefined;
    for (;;) {
      const { bytes } = await this.display.run('import', ['-silent', '-window', 'root', '-strip', 'png24:-']);
      if (previous?.equals(bytes)) return bytes;
      previous = bytes;
    }
  }

  /** `marks` are SVG shapes to draw over the screen. */
  async hold(milliseconds: number, caption: Caption, marks = '') {
    const overlay = await draw(SCREEN.width, SCREEN.height + BAR_HEIGHT, marks + captionBar(caption));
    const frame = sharp(await this.screen()).extend({ bottom: BAR_HEIGHT });
    this.#frames.push(await frame.composite([{ input: overlay }]).toBuffer());
    this.#delays.push(milliseconds);
  }

  save(path: string) {
    return sharp(this.#frames, { join: { animated: true } })
      .gif({ delay: this.#delays, dither: 0, interPaletteMaxError: 0 })
      .toFile(path);
  }
}
