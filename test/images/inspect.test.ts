import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspectImage } from '../../app/images/inspect';
import { screenshotPng } from '../support/pictures';
import { fixture, fixturesNamed } from './fixtures';

const samples: [string, Buffer][] = [
  ['shot.png', screenshotPng(13, 7)],
  ...fixturesNamed(/\.(bmp|tiff|jpg|gif|webp)$/).map((name): [string, Buffer] => [name, fixture(name)]),
];

test.each(samples)('%s is known whole or padded, and never cut short', (name, bytes) => {
  const info = { type: `image/${name.split('.')[1].replace('jpg', 'jpeg')}`, width: 13, height: 7 };
  expect(inspectImage(bytes)).toEqual(info);
  expect(inspectImage(Buffer.concat([bytes, Buffer.alloc(37)]))).toEqual(info);
  // A BMP is whole without its last row's padding, or the marks that end its runs.
  const whole = bytes.length - (name.endsWith('.bmp') ? 8 : 0);
  for (let length = 0; length < whole; length++)
    expect(inspectImage(bytes.subarray(0, length)), `${length}`).toBeUndefined();
});

test("a JPEG's thumbnail is not taken for its end", () => {
  const photo = fixture('photo.jpg');
  const segment = Buffer.from([0xff, 0xe1, (photo.length + 2) >> 8, photo.length + 2]);
  const nested = Buffer.concat([photo.subarray(0, 2), segment, photo, photo.subarray(2)]);
  expect(inspectImage(nested)?.type).toBe('image/jpeg');
  expect(inspectImage(nested.subarray(0, -5))).toBeUndefined();
});

test.each(['<svg/>', 'BMW is a make of car, and this is only text about it.', 'GIF89a is a format'])(
  '%s is no image',
  (text) => expect(inspectImage(Buffer.from(text))).toBeUndefined(),
);

test('damaged bytes never throw', () =>
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.array(fc.tuple(fc.nat(), fc.nat(255))), ([, bytes], damage) => {
      const damaged = Buffer.from(bytes);
      for (const [at, byte] of damage) damaged[at % bytes.length] = byte;
      expect(inspectImage(damaged)?.width ?? 1).toBeGreaterThan(0);
    }),
    { numRuns: 2000 },
  ));
