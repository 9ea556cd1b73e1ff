// A set of words as a Bloom filter: a seventh of the size of their list. It takes about one other word in a hundred for a member.

/** FNV-1a. */
export function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return (sum ^ (sum >>> 15)) >>> 0;
}

const SALTS = [...'abcde'];
const bitOf = (salt: string, word: string, set: Buffer) => hash(salt + word) % (set.length * 8);

export const isInSet = (word: string, set: Buffer): boolean =>
  SALTS.every((salt) => {
    const bit = bitOf(salt, word, set);
    return (set[bit >> 3] ?? 0) & (1 << (bit & 7));
  });

export function setOf(words: string[], bytes: number): Buffer {
  const set = Buffer.alloc(bytes);
  for (const bit of words.flatMap((word) => SALTS.map((salt) => bitOf(salt, word, set))))
    set[bit >> 3] = (set[bit >> 3] ?? 0) | (1 << (bit & 7));
  return set;
}
