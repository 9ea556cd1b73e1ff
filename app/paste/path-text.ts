const CONTROL = /\p{Cc}/gu;

const escapedBytes = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '\\x$&');

/** Bare where it can be, since every agent takes that; otherwise quoted, so that a shell sees one inert word. */
function quoted(path: string): string {
  if (/^([a-z]:\\|\\\\)/i.test(path)) return /^[\p{L}\p{N}_.:\\~-]+$/u.test(path) ? path : `"${path}"`;
  if (/^[\p{L}\p{M}\p{N}_./+,:@%=-]+$/u.test(path)) return path;
  if (path.search(CONTROL) >= 0) return `$'${path.replace(/['\\]/g, '\\$&').replace(CONTROL, escapedBytes)}'`;
  return /["$`\\!]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`;
}

/** Paths as one paste. Agents attach each of several that are split by spaces. */
export const pathsAsText = (paths: string[], prefix = ''): string =>
  paths.map((path) => prefix + quoted(path)).join(' ');
