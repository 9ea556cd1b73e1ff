// Content that did not come through the clipboard gets the same checks as content that did.
import { isLink, sha256, type Clip } from '../clipboard/clip';
import { FILES, TEXT, type Formats } from '../desktop/desktop';
import { requireImage } from '../images/inspect';
import { hasSecret } from '../privacy/secrets';
import { UserError } from '../system/errors';
import { MAX_CLIP_BYTES, MiB } from '../system/limits';

const MAIN_IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];

const invalid = (message: string) => new UserError('invalid_input', message);

function sizeOfImage(type: string, data: Buffer): { width: number; height: number } {
  const { type: actual, width, height } = requireImage(data);
  if (actual !== type) throw invalid(`The data is ${actual}, not ${type}.`);
  return { width, height };
}

export async function checkedClip(
  type: string,
  offered: Formats,
  origin: Pick<Clip, 'copiedAt' | 'source' | 'byAgent'>,
): Promise<Clip> {
  const isImage = MAIN_IMAGE_TYPES.includes(type);
  if (!isImage && type !== TEXT && type !== FILES) {
    throw invalid(`"type" must be one of ${[TEXT, FILES, ...MAIN_IMAGE_TYPES].join(', ')}.`);
  }
  const data = offered.get(type);
  if (!data?.length) throw invalid('The clip is empty.');

  const formats = new Map<string, Buffer>();
  let size: { width: number; height: number } | undefined;
  let sensitive = false;
  for (const [name, bytes] of offered) {
    if (bytes.length > MAX_CLIP_BYTES) throw invalid(`The clip is over ${MAX_CLIP_BYTES / MiB} MiB.`);
    if (MAIN_IMAGE_TYPES.includes(name)) {
      const checked = sizeOfImage(name, bytes);
      if (name === type) size = checked;
    } else if (await hasSecret(bytes)) {
      // An image is never sensitive: the text that came with it is left out instead.
      if (isImage) continue;
      sensitive = true;
    }
    formats.set(name, bytes);
  }
  const textKind = isLink(data) ? 'link' : 'text';
  const kind = isImage ? 'image' : type === FILES ? 'files' : textKind;
  return { kind, type, data, hash: sha256(data), formats, ...size, ...origin, sensitive };
}
