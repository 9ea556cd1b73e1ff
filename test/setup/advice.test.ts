import { expect, test } from 'vitest';
import { configSchema } from '../../app/config/schema';
import { desktopAdvice } from '../../app/setup/advice';

const FULL = { backend: 'x11', focus: true, offer: true, keys: true, screenshots: true };
const GNOME = { ...FULL, focus: false, keys: false };

const pasting = (abilities: typeof FULL, mode: string) =>
  desktopAdvice(abilities, configSchema.parse({ paste: { mode } })).find(({ topic }) => topic === 'paste')!;

test('a desktop that does not report focus is offered always mode, copy as path and run', () => {
  expect(pasting(GNOME, 'offer')).toMatchObject({
    works: false,
    alternatives: [
      { setting: { key: 'paste.mode', value: 'always' } },
      { text: expect.stringContaining('as a path') },
      { text: expect.stringContaining('claude-utils run') },
    ],
  });
});

test('each setting that is advised makes pasting work', () => {
  let advised = 0;
  for (const mode of ['offer', 'type', 'always', 'off'])
    for (let bits = 0; bits < 8; bits++) {
      const abilities = { ...FULL, focus: !!(bits & 1), offer: !!(bits & 2), keys: !!(bits & 4) };
      for (const { setting } of pasting(abilities, mode).alternatives) {
        if (setting && ++advised) expect(pasting(abilities, setting.value).works, `${mode} ${bits}`).toBe(true);
      }
    }
  expect(advised).toBeGreaterThan(0);
});

test('with no desktop, only that is said', () => {
  const advice = desktopAdvice({ ...FULL, backend: undefined }, configSchema.parse({}));
  expect(advice).toMatchObject([{ topic: 'capture', works: false }]);
});
