// What a copy means. Owners offer many formats, some slow to render, so this reads as few as it can.
import { isUtf8 } from 'node:buffer';
import { FILES, HTML, TEXT, type Formats } from '../desktop/desktop';
import { filePaths } from '../desktop/file-list';
import { inspectImage } from '../images/inspect';
import { UserError } from '../system/errors';
import { KiB } from '../system/limits';

/** In the order that we ask for them. */
export const IMAGE_TYPES = ['png', 'webp', 'gif', 'jpeg', 'bmp', 'tiff'].map((name) => `image/${name}`);
const RICH_TEXT = [HTML, 'text/rtf', 'public.rtf', 'Rich Text Format'];
/** Formats that are text in all but name, for a copy that has nothing better. */
const LAST_RESORTS = [FILES, 'image/svg+xml', 'application/json', 'text/markdown', 'text/csv'];

export interface Source {
  formats: string[];
  read(format: string): Promise<Buffer | undefined>;
}

export interface Meaning {
  /** The format that the copy means, which is among `formats`. */
  type: string;
  formats: Formats;
}

/** An address or file name, as browsers and screenshot tools put beside a picture. */
const namesAPicture = (text: Buffer) =>
  /^\s*((https?|file|data|blob):\S*|[^\t\r\n]*\.(png|jpe?g|gif|webp|bmp|tiff?|avif|svg))\s*$/i.test(
    text.toString('utf8', 0, 8 * KiB),
  );

function isOneImageTag(html: Buffer): boolean {
  const markup = html.toString('latin1');
  const start = markup.search(/<img\b/i);
  const around = start < 0 ? '' : markup.slice(0, start) + markup.slice(markup.indexOf('>', start) + 1);
  if (start < 0 || around.length > 8 * KiB || /<(img|table)\b/i.test(around)) return false;
  return around.replace(/<[^<>]*>|[\s\0]/g, '') === '';
}

/** Undefined when the copy has nothing that we can use. */
export async function meaningOf(source: Source): Promise<Meaning | undefined> {
  const read = new Map<string, Buffer>();
  const asked = new Set<string>();
  const get = async (format: string) => {
    if (source.formats.includes(format) && !asked.has(format)) {
      asked.add(format);
      const bytes = await source.read(format);
      if (bytes?.length) read.set(format, bytes);
    }
    return read.get(format);
  };
  // A copy is worth keeping without its trimmings.
  const tryGet = (format: string) => get(format).catch(() => undefined);
  const meaning = (type: string, bytes: Buffer, ...beside: string[]): Meaning => ({
    type,
    formats: new Map([[type, bytes], ...[...read].filter(([format]) => beside.includes(format))]),
  });

  const files = await get(FILES);
  if (files && filePaths(files).length > 0) {
    await tryGet(TEXT);
    return meaning(FILES, files, TEXT);
  }

  const text = await get(TEXT);
  // `xclip < picture.png` calls anything text.
  const mislabelled = text && !isUtf8(text) && inspectImage(text);
  if (mislabelled) return meaning(mislabelled.type, text);

  const imageTypes = IMAGE_TYPES.filter((type) => source.formats.includes(type));
  const richType = RICH_TEXT.find((type) => source.formats.includes(type));
  if (text && richType) await tryGet(richType);
  const html = read.get(HTML);
  const meansText = text && (imageTypes.length === 0 || (html ? !isOneImageTag(html) : !namesAPicture(text)));

  for (const type of meansText ? [] : imageTypes) {
    const bytes = await (text ? tryGet(type) : get(type));
    const image = bytes && inspectImage(bytes);
    if (!image) continue;
    await tryGet(HTML);
    return meaning(image.type, bytes, TEXT, HTML);
  }
  if (text) return meaning(TEXT, text, ...RICH_TEXT);

  const damaged = imageTypes.find((type) => read.has(type));
  if (damaged)
    throw new UserError('invalid_input', `The content is called ${damaged}, but is no image or is cut short.`);
  const markup = await get(HTML);
  if (markup) return meaning(HTML, markup);
  for (const format of LAST_RESORTS) {
    const bytes = await get(format);
    if (bytes) return meaning(TEXT, bytes);
  }
  return undefined;
}
