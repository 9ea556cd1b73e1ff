// What the window may see of a clip: pictures, and the masked start of its text.
import { filePaths } from '../app/desktop/file-list';
import { maskSecrets } from '../app/privacy/secrets';
import type { Service } from '../app/service/service';
import { KiB } from '../app/system/limits';
import type { Content, PictureSize } from './session';

const PREVIEW_BYTES = 16 * KiB;
/** Up to a 5K screen, the window decodes the image itself. */
const MAX_DIRECT_PIXELS = 15_000_000;

export interface TextPreview {
  text: string;
  /** False if `text` is only the start. */
  whole: boolean;
}

export async function textPreview({ history }: Service, id: number): Promise<TextPreview | undefined> {
  const clip = (await history.get(id))?.clip;
  if (!clip || clip.kind === 'image') return undefined;
  let shown = clip.kind === 'files' ? Buffer.from(filePaths(clip.data).join('\n')) : clip.data;
  // Masked before it is cut: half a credential would not be recognised.
  if (clip.sensitive) shown = Buffer.from((await maskSecrets(shown.toString())).text);
  const text = new TextDecoder().decode(shown.subarray(0, PREVIEW_BYTES), { stream: true });
  return { text, whole: shown.length <= PREVIEW_BYTES };
}

export async function pictureOf(service: Service, size: PictureSize, id: number): Promise<Content | undefined> {
  if (size === 'thumbnail') {
    const data = await service.history.thumbnail(id);
    return data && { type: 'image/png', data };
  }
  const clip = (await service.history.get(id))?.clip;
  if (clip?.kind !== 'image') return undefined;
  return (clip.width ?? 0) * (clip.height ?? 0) > MAX_DIRECT_PIXELS ? service.images.fitForModel(clip.data) : clip;
}
