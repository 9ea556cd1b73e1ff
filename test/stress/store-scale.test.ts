// 100,000 clips and a 50 MB log. It checks results and prints timings.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { HistoryQuery } from '../../app/history/history';
import { randomInts } from '../history/clips';
import { jsonLines, open } from '../history/support';

const WORDS = `const return function import await error value result index string request config server the of
  while class public undefined docker commit branch 東京 café http://localhost:3000 npm install --save`.split(/\s+/);

async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function report(name: string, times: number[]) {
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor((times.length - 1) * share)].toFixed(1);
  console.log(`${name}: median ${at(0.5)} ms, p99 ${at(0.99)} ms, max ${at(1)} ms (${times.length})`);
}

/** Searches, as a user would, until `work` ends. */
async function whileSearching(name: string, search: () => Promise<unknown>, work: () => Promise<unknown>) {
  let done = false;
  const times: number[] = [];
  const took = timed(work).finally(() => (done = true));
  for (; !done; await sleep(20)) times.push(await timed(search));
  report(name, [await took]);
  report('  searches meanwhile', times);
}

test('stays quick when full', async () => {
  const { history, file, add, importText, previews, configure } = open({ limits: { maxItems: 100_000 } });
  const random = randomInts(1);
  const snippet = (n: number) =>
    `${Array.from({ length: 4 + random(20) }, () => WORDS[random(WORDS.length)]).join(' ')} id${n} ${n % 2 ? 'odd' : 'even'}`;
  const lines = Array.from({ length: 100_000 }, (_, n) => ({ text: snippet(n), pinned: n < 3 }));
  lines[5].text = 'https://example.com/the/only/link';
  const text = jsonLines(lines);
  const search = () => history.search({ query: 'config' });
  await whileSearching(`import of ${text.length >> 20} MB`, search, () => importText(text));
  expect((await history.usage()).items).toBe(100_000);
  await sleep(1000);
  console.log(`file: ${statSync(file).size >> 20} MB`);

  const queries: HistoryQuery[] = [
    ...['', 'e', 'co', '京', 'zq', 'absent', 'function', 'id4242', 'const return the', 'odd even', 'importer'].map(
      (query) => ({ query }),
    ),
    { query: snippet(1) },
    { query: 'e', kind: 'link' },
    { query: 'e', pinned: true },
    { query: 'e', since: Date.now() + 1e9 },
    { kind: 'image' },
    { query: 'e', cursor: (await history.search({ limit: 90_000 })).nextCursor },
  ];
  for (const query of queries) {
    const times = [];
    for (let run = 0; run < 30; run++) times.push(await timed(() => history.search(query)));
    report(JSON.stringify(query).slice(0, 50), times);
  }

  const copies = [];
  for (let n = 0; n < 100; n++, await sleep(30)) {
    const copy = async () => {
      await add(`${snippet(n)} fresh${n}.`);
      expect(await previews(`fresh${n}.`)).toHaveLength(1);
    };
    copies.push(await timed(copy));
  }
  report('copy to searchable, evicting', copies);
  const [newest] = (await history.search({})).items;
  report('delete', [await timed(() => history.delete([newest.id]))]);

  const logLine = (n: number) =>
    `2027-01-02T09:${n % 60}:${random(60)}.${random(1000)}Z INFO ${snippet(random(1e7))}\n`;
  const log = `${Array.from({ length: 350_000 }, (_, n) => logLine(n)).join('')}needle-at-the-end`;
  await whileSearching(`add of ${log.length >> 20} MB`, search, () => add(log));
  await whileSearching('until its end is searchable', search, () =>
    expect.poll(() => previews('needle-at-the-end'), { timeout: 300_000, interval: 200 }).toHaveLength(1),
  );
  for (const query of ['e', 'function', 'const return the', 'absent']) {
    const times = [];
    for (let run = 0; run < 30; run++) times.push(await timed(() => history.search({ query })));
    report(`${query}, with the log`, times);
  }
  const [logItem] = (await history.search({})).items;
  report('delete of the log', [await timed(() => history.delete([logItem.id]))]);

  configure({ maxItems: 1000 });
  report('trim to 1,000', [await timed(() => history.trim())]);
  expect((await history.usage()).items).toBe(1003);
  expect(statSync(file).size).toBeLessThan(5e6);
});
