import { createHash } from 'node:crypto';
import type { Picture } from './images';

const MAX_ENTRIES = 6;
const KEEP_MS = 10 * 60_000;

/** The last few images fitted for a model, by content: agents ask for the same one again. */
export class FitCache {
  readonly #pictures = new Map<string, Promise<Picture>>();
  readonly #keys = new WeakMap<Buffer, string>();
  #expiry?: NodeJS.Timeout;

  get(image: Buffer, make: () => Promise<Picture>): Promise<Picture> {
    const key = this.#keys.get(image) ?? createHash('sha256').update(image).digest('hex');
    this.#keys.set(image, key);
    const picture = this.#pictures.get(key) ?? make();
    picture.catch(() => this.#pictures.delete(key));
    // A Map keeps its order of insertion, so the first key is the one unused for longest.
    this.#pictures.delete(key);
    this.#pictures.set(key, picture);
    for (const stale of [...this.#pictures.keys()].slice(0, -MAX_ENTRIES)) this.#pictures.delete(stale);
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.clear(), KEEP_MS).unref();
    return picture;
  }

  clear(): void {
    clearTimeout(this.#expiry);
    this.#pictures.clear();
  }
}
