import { isUtf8 } from 'node:buffer';
import { TEXT } from '../desktop/desktop';
import { MiB } from '../system/limits';
import type { Entry } from './entry';

/** Escapes can make JSON text six times as long, so larger text goes as base64, which always fits a line. */
const MAX_READABLE_BYTES = 64 * MiB;

/** One clip as a line of JSON. import-line.ts reads it back. */
export function lineOf(entry: Entry): string {
  const { type, data, text } = entry;
  const readable = type === TEXT && data.length <= MAX_READABLE_BYTES && isUtf8(data);
  const others = [...entry.formats].filter(([name]) => name !== type);
  const line = {
    ...(readable ? { text: data.toString() } : { type, data: data.toString('base64') }),
    ...(others.length > 0 && {
      formats: Object.fromEntries(others.map(([name, bytes]) => [name, bytes.toString('base64')])),
    }),
    ...(entry.kind === 'image' && { imageText: text?.text, imageTextMasked: text?.masked || undefined }),
    pinned: entry.pinned || undefined,
    byAgent: entry.byAgent || undefined,
    source: entry.source,
    firstCopiedAt: entry.firstCopiedAt,
    copiedAt: entry.copiedAt,
  };
  return `${JSON.stringify(line)}\n`;
}
