import { createHash } from 'node:crypto';

const MAX_ENTRIES = 6;
const KEEP_MS = 10 * 60_000;

const keys = new WeakMap<Buffer, string>();

/** What one job made of the last few images, by content: the same image is asked for again and by several callers. */
export class RecentResults<Result> {
  readonly #results = new Map<string, Promise<Result>>();
  #expiry?: NodeJS.Timeout;

  get(image: Buffer, make: () => Promise<Result>): Promise<Result> {
    const key = keys.get(image) ?? createHash('sha256').update(image).digest('hex');
    keys.set(image, key);
    const result = this.#results.get(key) ?? make();
    result.catch(() => this.#results.delete(key));
    // A Map keeps its order of insertion, so the first key is the one unused for longest.
    this.#results.delete(key);
    this.#results.set(key, result);
    for (const stale of [...this.#results.keys()].slice(0, -MAX_ENTRIES)) this.#results.delete(stale);
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.clear(), KEEP_MS).unref();
    return result;
  }

  clear(): void {
    clearTimeout(this.#expiry);
    this.#results.clear();
  }
}
