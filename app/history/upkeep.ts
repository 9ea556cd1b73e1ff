// Work that follows a write, in steps small enough to let searches and captures in between.
import { damage } from './faults';
import type { Connection } from './database';
import type { Store } from './store';

const SLICE_MS = 8;
const VACUUM_PAGES = 512;
/** A larger file is not read through at each start. Its damage is found when a read meets it. */
const CHECKED_PAGES = 16_384;

/** Repeats `step` in one transaction until it returns false or the time is up. True if there may be more. */
export function slice(store: Store, step: () => boolean, milliseconds = SLICE_MS): boolean {
  const end = performance.now() + milliseconds;
  return store.write(() => {
    while (step()) if (performance.now() > end) return true;
    return false;
  });
}

export const indexSome = (store: Store): boolean =>
  slice(store, () => store.shelves.some((shelf) => shelf.index.advance()));

function shrink(sql: Connection): boolean {
  if (sql.db.pragma('freelist_count', { simple: true }) === 0) return false;
  sql.db.exec(`PRAGMA incremental_vacuum(${VACUUM_PAGES})`);
  return (
    sql.db.pragma('freelist_count', { simple: true }) !== 0 && sql.db.pragma('auto_vacuum', { simple: true }) === 2
  );
}

/** One step towards leaving no trace of removed clips, and giving their space back. False once that is so. */
export function eraseSome(store: Store): boolean {
  if (slice(store, () => store.shelves.some((shelf) => shelf.index.purge()))) return true;
  if (store.shelves.some((shelf) => shrink(shelf.sql))) return true;
  store.disk.sql.log?.empty();
  return false;
}

/** Fails unless a database has every table and column of a sound one. */
export function checkSchema({ db }: Connection, sound: Connection): void {
  const probes = `SELECT 'SELECT ' || group_concat(c.name) || ' FROM ' || t.name || ' LIMIT 0'
    FROM pragma_table_list AS t, pragma_table_info(t.name) AS c
    WHERE t.schema = 'main' AND t.type != 'shadow' GROUP BY t.name`;
  for (const probe of sound.column<string>(probes)) db.prepare(probe);
  for (const index of ['short_index', 'long_index']) db.prepare(`SELECT rowid FROM ${index}('probe') LIMIT 1`).get();
}

export function tablesToCheck({ db }: Connection): string[] {
  if ((db.pragma('page_count', { simple: true }) as number) > CHECKED_PAGES) return [];
  return db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0").pluck().all();
}

export function checkTable(sql: Connection, table: string): void {
  const [verdict] = sql.db.prepare('SELECT * FROM pragma_quick_check(?)').pluck().all(table);
  if (verdict !== 'ok') throw damage(`its table ${table} is malformed`);
}
