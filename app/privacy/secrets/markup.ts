// Highlighted HTML and coloured terminal output split a secret from its name, or into pieces.
import type { Finding } from './rule';

// eslint-disable-next-line no-control-regex
export const COLOURS = /\x1b\[[\d;]{0,40}m/g;
const TAG_OR_ENTITY = /<\/?([a-z][a-z\d]{0,15})(?![a-z\d])[^<>]*>|&(#x?[\da-f]{1,6}|[a-z]{2,6});/;
const MARKUP = new RegExp(`${TAG_OR_ENTITY.source}|${COLOURS.source}`, 'gi');
/** Code and logs have angle brackets too, as in `List<T>` and `<none>`. */
// eslint-disable-next-line no-control-regex
const SIGN_OF_MARKUP = /<\/[a-z]|<w?br|&#?\w\w\w{0,5};|\x1b\[[\d;m]/gi;
/** How far from a sign of markup a name or a piece of a secret may be. */
const REACH = 1024;
const INLINE_TAG = /^(?:span|a|b|i|u|s|em|strong|code|font|mark|kbd|samp|small|tt|var|wbr)$/i;
const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' }));

function shownAs(markup: string, tag?: string, entity?: string): string {
  if (tag) return INLINE_TAG.test(tag) ? '' : '\n';
  if (!entity) return '';
  if (entity.startsWith('#')) return String.fromCharCode(Number(`0${entity.slice(1)}`) || 32);
  return ENTITIES.get(entity) ?? markup;
}

/** The runs of whole lines that hold markup or are near it. Elsewhere a reader sees what is written. */
export function stretchesWithMarkup(text: string): [start: number, end: number][] {
  const stretches: [number, number][] = [];
  if (!['<', '&', '\x1b'].some((mark) => text.includes(mark))) return stretches;
  SIGN_OF_MARKUP.lastIndex = 0;
  for (let sign; (sign = SIGN_OF_MARKUP.exec(text));) {
    const last = stretches.at(-1);
    // Twice the reach also covers the signs that are then skipped.
    const end = text.indexOf('\n', sign.index + 2 * REACH) + 1 || text.length;
    const start = text.lastIndexOf('\n', sign.index - REACH) + 1;
    if (last && start <= last[1]) last[1] = end;
    else stretches.push([sign.index > REACH ? start : 0, end]);
    if (end === text.length) break;
    SIGN_OF_MARKUP.lastIndex = end - REACH;
  }
  return stretches;
}

/** The text as a reader sees it. */
export const withoutMarkup = (text: string): string => text.replace(MARKUP, shownAs);

/** Moves findings in `withoutMarkup(text)`, which are in order and apart, to their places in `text`. */
export function placeInMarkup(text: string, findings: Finding[]): Finding[] {
  const pieces = text.matchAll(MARKUP);
  let piece = pieces.next().value;
  let removed = 0;
  /** Where the character shown at `position` is written. */
  const locate = (position: number): [start: number, end: number] => {
    for (; piece && piece.index - removed <= position; piece = pieces.next().value) {
      const shown = shownAs(piece[0], piece[1], piece[2]).length;
      if (position < piece.index - removed + shown) return [piece.index, piece.index + piece[0].length];
      removed += piece[0].length - shown;
    }
    return [position + removed, position + removed + 1];
  };
  return findings.map(({ label, start, end }) => ({ label, start: locate(start)[0], end: locate(end - 1)[1] }));
}
