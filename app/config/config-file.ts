// config.json as plain data. It loads no schema, so the quick commands can read the port cheaply.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '../system/errors';

export type RawConfig = Record<string, unknown>;

export const configPath = (home: string): string => join(home, 'config.json');

export const isRecord = (value: unknown): value is RawConfig =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function readRawConfig(home: string): RawConfig {
  const path = configPath(home);
  let parsed: unknown;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    parsed = JSON.parse(text.trim() || '{}');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return {};
    // The parser quotes the file, line breaks and all.
    const cause = messageOf(error).replace(/\s+/g, ' ');
    throw new UserError('invalid_input', `${path} can't be read as UTF-8 JSON: ${cause}`);
  }
  if (!isRecord(parsed)) throw new UserError('invalid_input', `${path} must hold a JSON object.`);
  return parsed;
}
