// From what a copy means to a Clip: checked, converted and scanned for credentials.
import { FILES, HTML, PNG, TEXT, type Formats } from '../desktop/desktop';
import type { Images, Picture } from '../images/images';
import { requireImage } from '../images/inspect';
import { hasSecret } from '../privacy/secrets';
import { UserError } from '../system/errors';
import { MAX_CLIP_BYTES, MiB } from '../system/limits';
import { isLink, sha256, type Clip } from './clip';
import { htmlToText } from './markdown';
import { meaningOf, type Meaning } from './meaning';

export interface Origin {
  byAgent?: boolean;
  source?: string;
}

/** An image in a type that agents and browsers take: as it came, or as a PNG if it is BMP or TIFF. */
export async function usablePicture(data: Buffer, images: Images): Promise<Picture> {
  const info = requireImage(data);
  return /bmp|tiff/.test(info.type) ? { ...info, type: PNG, data: await images.toPng(data) } : { ...info, data };
}

export async function clipOf(meaning: Meaning, images: Images, origin: Origin = {}): Promise<Clip> {
  const common = { copiedAt: Date.now(), source: origin.source, byAgent: origin.byAgent ?? false };
  const formats = new Map(meaning.formats);
  const main = formats.get(meaning.type) as Buffer;

  const picture = meaning.type.startsWith('image/') && (await usablePicture(main, images));
  if (picture) {
    formats.delete(meaning.type);
    // A signed address beside a picture must not keep the picture out of the history.
    for (const [format, bytes] of formats) if (await hasSecret(bytes)) formats.delete(format);
    formats.set(picture.type, picture.data);
    return { ...common, ...picture, kind: 'image', hash: sha256(picture.data), formats, sensitive: false };
  }

  const type = meaning.type === FILES ? FILES : TEXT;
  const data = meaning.type === HTML ? Buffer.from(await htmlToText(main.toString())) : main;
  formats.set(type, data);
  const sensitive = (await Promise.all([...formats.values()].map((bytes) => hasSecret(bytes)))).includes(true);
  const kind = type === FILES ? 'files' : isLink(data) ? 'link' : 'text';
  return { ...common, kind, type, data, hash: sha256(data), formats, sensitive };
}

/** For content that we were handed rather than found on the clipboard. */
export async function makeClip(formats: Formats, images: Images, origin?: Origin): Promise<Clip> {
  if ([...formats.values()].some((bytes) => bytes.length > MAX_CLIP_BYTES)) {
    throw new UserError('too_large', `The content is over the limit of ${MAX_CLIP_BYTES / MiB} MiB.`);
  }
  const meaning = await meaningOf({ formats: [...formats.keys()], read: async (format) => formats.get(format) });
  if (meaning) return clipOf(meaning, images, origin);
  // Setting empty text is how a script empties the clipboard.
  if (formats.has(TEXT)) return clipOf({ type: TEXT, formats }, images, origin);
  const given = [...formats.keys()].join(', ');
  throw new UserError('invalid_input', `The ${given} content is empty, or is not text, HTML, an image or a file list.`);
}
