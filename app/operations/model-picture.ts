import type { Clip } from '../clipboard/clip';
import type { Images } from '../images/images';
import type { Content } from './content';

type ModelPicture = NonNullable<Content['picture']>;

/** Scaling is the slow part of a reply, so each result lasts as long as its clip does. */
const pictures = new WeakMap<Clip, Promise<ModelPicture>>();

export function pictureForModel(clip: Clip, images: Images): Promise<ModelPicture> {
  const known = pictures.get(clip);
  if (known) return known;
  const picture = images
    .fitForModel(clip.data)
    .then(({ type, data, width, height }) => ({ type, data: data.toString('base64'), width, height }));
  pictures.set(clip, picture);
  picture.catch(() => pictures.delete(clip));
  return picture;
}
