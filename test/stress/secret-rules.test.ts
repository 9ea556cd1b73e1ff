import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { hasSecret } from '../../app/privacy/secrets';
import { findSecrets } from '../../app/privacy/secrets/scan';
import { packageRoot } from '../../app/system/package';
import { BASE64, marker, random } from '../privacy/secret-samples';

const corpus = process.env.SECRET_CORPUS ?? join(packageRoot, 'node_modules');

test('real source seldom trips the rules', async () => {
  const total = { files: 0, lines: 0, bytes: 0, flaggedFiles: 0, findings: 0 };
  for (const entry of readdirSync(corpus, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const bytes = readFileSync(path);
    if (bytes.includes(0)) continue;
    const text = bytes.toString();
    const findings = await findSecrets(text);
    total.files++;
    total.lines += text.split('\n').length;
    total.bytes += bytes.length;
    total.findings += findings.length;
    total.flaggedFiles += Math.sign(findings.length);
    for (const { label, start } of findings) {
      console.log(`${relative(corpus, path)}:${text.slice(0, start).split('\n').length} ${label}`);
    }
  }
  console.log(total);
  expect(total.files).toBeGreaterThan(5000);
  expect(total.flaggedFiles / total.files).toBeLessThan(0.002);
});

const fill = (unit: string, length: number) => Buffer.alloc(length, unit);

async function timeScan(text: Buffer) {
  const start = performance.now();
  const found = await hasSecret(text);
  return { found, ms: Math.round(performance.now() - start) };
}

test('a 50 MB log is scanned to its last line', async () => {
  const log = fill('2027-01-02T09:00:00Z INFO GET https://api.example.com/v1/items?page=2 200 token ok\n', 50e6);
  const clean = await timeScan(log);
  console.log('50 MB log', clean);
  expect(clean.found).toBe(false);
  expect(await hasSecret(Buffer.concat([log, Buffer.from(`\nghp_${random(36)}`)]))).toBe(true);
});

// A scan that fails reports a secret, so `false` also shows that no pattern overflowed.
test.each([
  ...['a', 'A', ' ', '-eyJ', 'eyJ.', '://a:', '://', '<a', '<a ', '<b>', '&amp;', 'sk-', 'SG.', ' -u a:bcde', 'hf_'],
  ...['token=', 'token ', 'password="', 'bearer ', 'authorization:', 'hf_hub_download_file ', marker('BEGIN')],
  ...[`${marker('END')} ${'word '.repeat(20)}`, random(4096, BASE64)],
])('hostile text %# takes time in proportion to its length', async (unit) => {
  const [small, large] = [await timeScan(fill(unit, 2e6)), await timeScan(fill(unit, 20e6))];
  console.log(JSON.stringify(unit.slice(0, 20)), `2 MB: ${small.ms} ms, 20 MB: ${large.ms} ms`);
  expect([small.found, large.found]).toEqual([false, false]);
  expect(large.ms).toBeLessThan(Math.max(small.ms, 100) * 40);
});
