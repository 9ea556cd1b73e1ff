// What the adapter needs of an NSPasteboard, under the pasteboard's own type names.

/** The user's choice under Privacy & Security, from macOS 15.4 on. */
export type Access = 'allow' | 'ask' | 'deny';

export interface Contents {
  /** Paths, each of which becomes an item. */
  files: string[];
  /** Written in order, to the first item. */
  entries: [type: string, data: Buffer][];
  /** Keeps it from the user's other devices. */
  thisMacOnly: boolean;
}

/** None of these reads content, so none prompts or waits for another program. */
export interface Pasteboard {
  changeCount(): number;
  types(): string[];
  itemCount(): number;
  access(): Access;
  /** Returns the change count of this write. */
  write(contents: Contents): number;
}

export interface ContentRequest {
  /** Nothing is read from any other copy. */
  changeCount: number;
  /** `public.file-url` gives a `text/uri-list` of every item. */
  type: string;
  maxBytes: number;
}

/** Content may wait for its owner to render it, or for the user to allow it. */
export interface ContentReader {
  /** Resolves when a read would start at once. */
  ready(): Promise<unknown>;
  read(request: ContentRequest): Promise<Uint8Array | undefined>;
  /** Gives up the reads under way. The next one starts afresh. */
  close(): Promise<void>;
}

export const FILE_URL = 'public.file-url';
