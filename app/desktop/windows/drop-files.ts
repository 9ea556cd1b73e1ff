// CF_HDROP: a DROPFILES header, then paths that each end in NUL, then one more NUL.
const HEADER_BYTES = 20;
const IS_WIDE_AT = 16;

/** `fromAnsi` decodes the list of an old program, which is in the system's code page. */
export function decodeDropFiles(drop: Buffer, fromAnsi = (list: Buffer) => list.toString('latin1')): string[] {
  if (drop.length < HEADER_BYTES) return [];
  const list = drop.subarray(drop.readUInt32LE(0));
  const paths = (drop.readUInt32LE(IS_WIDE_AT) ? list.toString('utf16le') : fromAnsi(list)).split('\0');
  // The last piece has no NUL after it, so it is slack or a path cut short.
  return paths.slice(0, paths.indexOf(''));
}

export function encodeDropFiles(paths: string[]): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(HEADER_BYTES, 0);
  header.writeUInt32LE(1, IS_WIDE_AT);
  return Buffer.concat([header, Buffer.from(`${paths.join('\0')}\0\0`, 'utf16le')]);
}
