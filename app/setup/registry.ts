// Where an agent keeps its MCP servers, and the kind of place that is a file we edit.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { isRecord } from '../config/config-file';
import { codeOf, messageOf, UserError } from '../system/errors';
import { SERVER_NAME, type ServerEntry } from './bridge';

export interface Registry {
  path: string;
  /** Every server in it, by name. */
  servers(): Promise<Record<string, unknown>>;
  /** Adds or replaces our entry. */
  put(entry: ServerEntry): Promise<void>;
  /** False if our entry was not there. */
  remove(): Promise<boolean>;
  /** What to type or paste to do `put` by hand. */
  instructions(entry: ServerEntry): string;
}

export interface FileFormat {
  /** The top-level key that holds the servers. */
  table: string;
  parse(text: string): unknown;
  /** Sets our entry, or drops it if undefined, and leaves the rest of the text as it is. */
  edit(text: string, entry: ServerEntry | undefined): string;
}

const BOM = '\ufeff';

export function fileRegistry(path: string, format: FileFormat): Registry {
  const refusal = (why: string) => new UserError('invalid_input', `${path} was left as it is: ${why}`);

  function split(text: string) {
    const document = format.parse(text);
    if (!isRecord(document)) throw new Error('it does not hold an object');
    const { [format.table]: servers = {}, ...rest } = document;
    if (!isRecord(servers)) throw new Error(`"${format.table}" is not a table of servers`);
    return { servers: { ...servers }, rest };
  }

  async function load() {
    try {
      const bytes = await readFile(path).catch((error) =>
        codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
      );
      const saved = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
      const bom = saved.startsWith(BOM) ? BOM : '';
      const text = saved.slice(bom.length);
      return { bom, text, ...split(text) };
    } catch (error) {
      throw refusal(`it can't be parsed (${messageOf(error).split('\n')[0]}). Fix it, then try again.`);
    }
  }

  /** The edit works on text, so it is checked by what the text then means. */
  function isFaithful(before: string, after: string, entry: ServerEntry | undefined): boolean {
    try {
      const [expected, actual] = [split(before), split(after)];
      delete expected.servers[SERVER_NAME];
      if (entry) expected.servers[SERVER_NAME] = entry;
      return isDeepStrictEqual(structuredClone(expected), structuredClone(actual));
    } catch {
      return false;
    }
  }

  async function save(entry: ServerEntry | undefined): Promise<boolean> {
    const { bom, text, servers } = await load();
    if (!entry && !(SERVER_NAME in servers)) return false;
    const edited = format.edit(text, entry);
    if (!isFaithful(text, edited, entry)) {
      throw refusal(
        `"${format.table}" is written in a form that can't be edited safely. "setup --print" shows the entry.`,
      );
    }
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, bom + edited);
    return true;
  }

  return {
    path,
    servers: async () => (await load()).servers,
    put: async (entry) => void (await save(entry)),
    remove: () => save(undefined),
    instructions: (entry) => format.edit('', entry).trimEnd(),
  };
}
