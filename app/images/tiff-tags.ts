/** The width of a value, by TIFF field type. */
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const BIG_TIFF = 43;

export interface TiffField {
  count: number;
  at(index: number): number;
}

/** The first directory of a TIFF, or of EXIF data, by tag. Throws a RangeError if any of it lies past the end. */
export function readTiffTags(bytes: Buffer): Map<number, TiffField> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = bytes.toString('latin1', 0, 2) === 'II';
  const read = (at: number, size: number): number => {
    if (size === 8) return Number(view.getBigUint64(at, little));
    if (size === 4) return view.getUint32(at, little);
    return size === 2 ? view.getUint16(at, little) : view.getUint8(at);
  };
  const [word, countBytes] = read(2, 2) === BIG_TIFF ? [8, 8] : [4, 2];
  const directory = read(word, word);
  const entryBytes = 4 + 2 * word;
  const entries = read(directory, countBytes);
  const end = directory + countBytes + entries * entryBytes;
  if (entries > 0xffff || end + word > bytes.length) throw new RangeError('The TIFF directory is cut short.');

  const tags = new Map<number, TiffField>();
  for (let entry = directory + countBytes; entry < end; entry += entryBytes) {
    const size = TYPE_BYTES[read(entry + 2, 2)];
    if (!size) continue;
    const count = read(entry + 4, word);
    const start = count * size <= word ? entry + 4 + word : read(entry + 4 + word, word);
    if (start + count * size > bytes.length) throw new RangeError('A TIFF field is cut short.');
    tags.set(read(entry, 2), { count, at: (index) => read(start + index * size, size) });
  }
  return tags;
}
