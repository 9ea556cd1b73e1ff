import { hostname } from 'node:os';
import { fileURLToPath, pathToFileURL } from 'node:url';

function localPath(line: string): string[] {
  try {
    const url = new URL(line.replace(/[#?]/g, encodeURIComponent));
    if (url.hostname === hostname().toLowerCase()) url.hostname = '';
    return [fileURLToPath(url)];
  } catch {
    return [];
  }
}

/** The local files in a `text/uri-list`. Comments and other kinds of address are passed over. */
export const filePaths = (uriList: Buffer): string[] =>
  uriList
    .toString()
    .split(/[\r\n\0]+/)
    .flatMap(localPath);

export const fileList = (paths: string[]): Buffer =>
  Buffer.from(paths.map((path) => `${pathToFileURL(path).href}\r\n`).join(''));
