// Line-delimited JSON-RPC 2.0 between WSL and a helper on Windows. assets/wsl/clipboard.ps1 speaks it too.
import type { ErrorCode } from '../../system/errors';
import type { ChangeReason } from '../desktop';
import type { Entry } from '../windows/native-clipboard';

export const PROTOCOL_VERSION = 1;

export const PARSE_ERROR = -32700;
export const METHOD_NOT_FOUND = -32601;
export const FAILED = -32603;

/** The notification that carries a `State`. */
export const CHANGED = 'clipboard_changed';

export interface State {
  /** Rises with each change by another program. */
  serial: number;
  /** Of the latest change. */
  reason: ChangeReason;
}

export type Content =
  | { type: 'image'; data: string; mimeType: string; width: number; height: number; size: number }
  | { type: 'text'; data: string; encoding: 'utf-8'; size: number }
  | { type: 'empty' };

/** Bytes travel as base64. A helper of another maker may know only `read_clipboard`. */
export interface Methods {
  read_clipboard(params: { format?: 'auto' | 'text' | 'image' }): Content;
  /** `hasDeadlines`: it gives up on a frozen owner by itself. */
  hello(params: object): { protocol: number; hasDeadlines: boolean };
  get_state(params: object): State;
  list_formats(params: object): { names: string[] };
  read_format(params: { name: string; maxBytes: number }): { data: string | null };
  write_formats(params: { entries: Entry<string>[]; bitmapOf?: string; ifSerial?: number }): { written: boolean };
}

export interface Message {
  id?: number | string | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string; data?: { code?: ErrorCode } };
}

export const toLine = (message: Message): string => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
