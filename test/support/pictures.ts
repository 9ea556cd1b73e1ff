import { crc32, deflateSync } from 'node:zlib';

function chunk(type: string, data: Buffer) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.alloc(body.length + 8);
  framed.writeUInt32BE(data.length);
  body.copy(framed, 4);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

/** A PNG that compresses about as a screenshot does (4K is some 2 MB). Each seed gives other bytes. */
export function screenshotPng(width: number, height: number, seed = 1): Buffer {
  const stride = width * 3 + 1;
  const rows = Buffer.alloc(stride * height, 0xf0);
  let state = Math.imul(seed, 2654435761) | 1;
  for (let y = 0; y < height; y++) {
    rows[y * stride] = 0;
    if (y % 24 > 9) continue;
    for (let x = 0; x < width / 2; x++) {
      state = Math.imul(state, 1103515245) + 12345;
      rows.fill((state >>> 24) & 0xf8, y * stride + 1 + x * 3, y * stride + 4 + x * 3);
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    chunk('tEXt', Buffer.from(`Comment\0${seed}`)),
    chunk('IDAT', deflateSync(rows, { level: 1 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
