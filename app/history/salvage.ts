// Reads what it can from a damaged database. It works on a copy, so the original stays as it was found.
import Sqlite from 'better-sqlite3';
import { chmodSync, constants, copyFileSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { MiB } from '../system/limits';
import { checkedClip } from './checked-clip';
import { Connection, openMemoryDatabase } from './database';
import { bytesOf, type Placed } from './entry';
import { isDiskFull } from './faults';
import { migrate } from './migrations';
import { FORMATS_PER_CLIP, readEntry, readFormats, selectRows } from './rows';
import { entryOf } from './searchable';
import type { Shelf } from './shelf';
import { Store } from './store';

const PAGE_BYTES = 4096;
const PAGE_COUNT_OFFSET = 28;
/** After this many failed reads in a row, the steps over the damage start to double. */
const SINGLE_STEPS = 2000;
const MAX_ID = 2 ** 36;
const BATCH = { items: 500, bytes: 16 * MiB };

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isDiskFull(error)) throw error;
    return undefined;
  }
}

function openLeniently(path: string): Connection | undefined {
  const db = new Sqlite(path).unsafeMode();
  const opened = attempt(() => {
    // writable_schema also makes SQLite accept a file that is shorter than its header says.
    db.exec('PRAGMA writable_schema = ON; PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON');
    migrate(db);
    db.prepare('SELECT 1 FROM formats');
    return new Connection(db);
  });
  if (!opened) db.close();
  return opened;
}

/** Every history starts with the same first page, so a lost one can be replaced by that of an empty history. */
function graftFirstPage(path: string): void {
  const { db } = openMemoryDatabase();
  const page = db.serialize().subarray(0, PAGE_BYTES);
  db.close();
  page.writeUInt32BE(0, PAGE_COUNT_OFFSET);
  writeFileSync(path, page, { flag: 'r+' });
}

/** The ids in a table whose keys are clip ids times `scale`, stepping over what can't be read. */
function* readableIds(sql: Connection, table: string, scale: number): Generator<number> {
  const next = `SELECT id FROM ${table} WHERE id >= ? ORDER BY id LIMIT 1`;
  for (let from = 1, failures = 0; from < MAX_ID;) {
    const keys = attempt(() => sql.column(next, from * scale));
    if (keys?.length === 0) return;
    const id = Math.floor((keys?.[0] ?? 0) / scale);
    if (id >= from && id < MAX_ID) {
      yield id;
      [from, failures] = [id + 1, 0];
    } else from += 2 ** Math.max(0, ++failures - SINGLE_STEPS);
  }
}

async function readableEntry(sql: Connection, id: number, previous: number): Promise<Placed | undefined> {
  const row = attempt(() => selectRows(sql, 'WHERE id = ?', id)[0]);
  if (row) return attempt(() => readEntry(sql, row));
  // The content outlived its row. It is checked like a new clip, and taken to follow the one before it.
  const formats = attempt(() => readFormats(sql, id));
  const [type] = formats?.keys() ?? [];
  if (!formats || !type) return undefined;
  const clip = await checkedClip(type, formats, { copiedAt: previous + 1, byAgent: false }).catch(() => undefined);
  return clip && { ...(await entryOf(clip)), id, position: clip.copiedAt };
}

async function carryOver(sql: Connection, store: Store, createdAt: number): Promise<void> {
  const ids = new Set([...readableIds(sql, 'clips', 1), ...readableIds(sql, 'formats', FORMATS_PER_CLIP)]);
  let batch: Placed[] = [];
  let bytes = 0;
  let position = createdAt;
  const flush = () => {
    store.write(() => {
      for (const entry of batch) if (!store.find(entry.id)) store.put(entry, entry.position);
    });
    [batch, bytes] = [[], 0];
  };
  for (const id of [...ids].sort((a, b) => a - b)) {
    const entry = await readableEntry(sql, id, position);
    if (!entry || !isWellTyped(entry)) continue;
    position = entry.position;
    bytes += bytesOf(entry);
    if (batch.push(entry) >= BATCH.items || bytes >= BATCH.bytes) flush();
  }
  flush();
}

/** A damaged row can hold any type in any column. */
const isWellTyped = (entry: Placed): boolean =>
  [entry.position, entry.copiedAt, entry.firstCopiedAt].every((time) => Number.isSafeInteger(time) && time >= 0) &&
  [entry.kind, entry.text?.text ?? '', ...entry.formats.keys()].every((text) => typeof text === 'string') &&
  [...entry.formats.values()].every((data) => Buffer.isBuffer(data));

export async function salvage(damaged: string, disk: Shelf, memory: Shelf): Promise<void> {
  const copy = `${damaged}.copy`;
  let sql: Connection | undefined;
  try {
    for (const suffix of ['', '-wal'].filter((suffix) => existsSync(damaged + suffix))) {
      chmodSync(damaged + suffix, 0o600);
      copyFileSync(damaged + suffix, copy + suffix, constants.COPYFILE_FICLONE);
    }
    sql = openLeniently(copy);
    if (!sql) {
      graftFirstPage(copy);
      sql = openLeniently(copy);
    }
    // If the last id given out is lost, the clock gives one that is surely beyond it.
    const lastId = attempt(() => sql?.column('SELECT lastId FROM state')[0]);
    disk.reserveIds(lastId && lastId < MAX_ID ? lastId : Math.floor(Date.now() / 1000));
    if (sql) await carryOver(sql, new Store(disk, memory), Math.floor(statSync(damaged).birthtimeMs));
  } finally {
    sql?.db.close();
    for (const suffix of ['', '-wal', '-shm']) rmSync(copy + suffix, { force: true });
  }
}
