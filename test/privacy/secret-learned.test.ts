// What surrounds the trained model: which text it reads, and what becomes of its verdicts.
import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasSecret } from '../../app/privacy/secrets';
import { candidatesIn } from '../../app/privacy/secrets/learned/candidates';
import { findLearned } from '../../app/privacy/secrets/learned/learned';
import { stretchesOf } from '../../app/privacy/secrets/learned/stretches';
import { wholeOf } from '../../app/privacy/secrets/learned/whole-value';
import { blanked, missed } from './masking';
import { HEX, random } from './secret-samples';

const PASSWORDS = ['Harbour2026!', 'x7Kq#Z2vR!b9Tf4w', 'q7Zk2XvR9bT4fW3pL8mN5cJ6'];
const linesOf = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${make(index)}\n`).join('');

test.each([
  'sudo meshd -c home -k § -a 192.0.2.9',
  'accounts = ["ann:§", "guest"]',
  'bind plain "cn=mail,dc=example,dc=test" "§"',
  'RELAY_USER_SENSOR=§',
  '[users]\r\n ann=§\r\n',
  'the login is ann / \x1b[1m§\x1b[0m',
  '{"admin":"§","avatar":"/9j/4AAQSkZJRg"}',
  `{"sum":"sha256-${'Ab3'.repeat(14)}c=","admin":"§"}`,
  `${'v=f(x);'.repeat(400)}m={"admin":"§"}`,
  `${'put("theme", "Ocean Blue 2010")\n'.repeat(40)}put("admin", "§")`,
  '<p>BasicAuth ann §</p>',
  '<p>Sign in as ann with <b>§</b></p>',
])('a password that only its place gives away, in %j', async (frame) =>
  expect(await missed(frame, PASSWORDS)).toEqual([]),
);

test.each([100, 50_000])('a mention is found among %i lines of a log, and the ids stay', async (count) => {
  const log = linesOf(count, (index) => `09:00:01 INFO user ${index} signed in, request ${randomUUID()}`);
  const frame = `${log}I reset the password for ann to § just now\n${log}`;
  expect(await hasSecret(log)).toBe(false);
  expect(await hasSecret(frame.replace('§', PASSWORDS[0]))).toBe(true);
  expect(await missed(frame, PASSWORDS.slice(0, 1))).toEqual([]);
});

test.each(['[users]\nann §', '# client server secret address\nann vpn § *', 'socks5 192.0.2.9 1080 ann §'])(
  'a password is found in %j, after a long log',
  async (frame) => expect(await missed(linesOf(20_000, () => 'nothing to report') + frame, PASSWORDS)).toEqual([]),
);

describe.each([
  '  mapOf("password" to "§")',
  'Your password has been reset to §',
  'password for the zip is §',
  'the wifi password at the office is §',
  'the new password will be §',
  'Das Passwort für den Testserver lautet §',
])('a weak password in %j', (sentence) => {
  test.each(['¶', 'Hello,\nthe export is attached.\n¶\n\nThanks', '¶\nLet me know if it opens.', '> ¶'])(
    'within %j',
    async (around) => {
      const passwords = ['Harbour2026', 'Acme2027!', 'Berlin2025', 'Sömmerzeit2026!', 'Grüße!Köln2026'];
      expect(await missed(around.replace('¶', sentence), passwords)).toEqual([]);
    },
  );
});

test.each([
  ['{"message":"try logging in with admin and §"}', 'Blue$ky2025'],
  ['{"role":"user","content":"the staging password is §"}', 'Sommer2026#'],
  ['{"text": "DB_USER=app\\nDB_PASS=§\\nDB_NAME=shop"}', 'hunter2hunter'],
  ['login with ann and § please', 'Passw0rd#Lm9Zx'],
  ['DB_PASSWORD=§', 'tiger]'],
  ['password: §', 'john.doe99(x7!'],
])('exactly the password in %j is masked', async (frame, password) =>
  expect(await missed(frame, [password])).toEqual([]),
);

test.each([
  `resource "aws_instance" "web" {\n  ami = "ami-0${random(16, HEX)}"\n}`,
  "my API key doesn't work with claude-sonnet-4-5-20250929",
  'login fails on gpt-4o-2024-08-06',
  'mysqldump -u root -p shop_2026 > dump.sql',
  ` /etc/pam.d/passwd ${random(32, HEX)}`,
])('%j is ordinary', async (text) => expect(await blanked(text)).toBe(text));

test('a password in several colours is masked whole', async () =>
  expect(await blanked('BasicAuth ann x7KqZ2vR\x1b[31mb9T\x1b[0mf4wLp')).toBe('BasicAuth ann §'));

test('one word of many megabytes is passed over', async () =>
  expect(await findLearned('admin:'.repeat(3e6), true)).toEqual([]));

test('masks are no secrets', async () =>
  expect(await hasSecret('mc alias set store https://s3.example.com [masked: secret] [masked: secret]')).toBe(false));

test('every line of a long list of accounts is masked', async () => {
  const list = linesOf(500, (index) => `useradd guest${index} -w ${random(20)}`);
  expect(await blanked(list)).toBe(list.replace(/-w .*/g, '-w §'));
});

test('a scan of many odd values lets other work run', async () => {
  const text = linesOf(1000, (index) => `${'-'.repeat(index % 50)} ${random(16, HEX)}`);
  await hasSecret(text);
  let [turns, isDone] = [0, false];
  const scan = hasSecret(text).then(() => (isDone = true));
  for (; !isDone; turns++) await setImmediate();
  await scan;
  expect(turns).toBeGreaterThan(5);
});

const PIECES = ['user', 'x7KqZ2vRb9Tf', 'Harbour26!', ' ', '\n', '\r\n', '"', "'", '=', ':', '@', '},', ',', '😀'];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 300, size: 'max' }).map((pieces) => pieces.join(''));

test('stretches are in order, and cut no word of a text that has spaces', () =>
  fc.assert(
    fc.property(texts, (text) => {
      const stretches = [...stretchesOf(text, false)];
      expect(stretches.every(({ start, end }, at) => start < end && start >= (stretches[at - 1]?.end ?? 0))).toBe(true);
      const wordsOf = (part: string) => part.match(/[^\s,]+/g) ?? [];
      expect(stretches.flatMap(({ start, end }) => wordsOf(text.slice(start, end)))).toEqual(wordsOf(text));
    }),
  ));

test('a mask covers the end of its value, and stays on its line', () =>
  fc.assert(
    fc.property(texts, (text) => {
      for (const candidate of candidatesIn(text)) {
        const { start, end } = wholeOf(text, candidate);
        expect(text.slice(candidate.start, candidate.end)).toBe(candidate.value);
        expect([start < candidate.end, end >= candidate.end]).toEqual([true, true]);
        expect(text.slice(start, end)).not.toMatch(/[\r\n]/);
      }
    }),
  ));
