import type { HistoryItem } from '../../app/history/history';

const lengthOf = (text: string, pattern: RegExp) => text.match(pattern)?.join('').length ?? 0;

/** Screenshots share a size, so their text tells them apart. What is recognised in a photo is noise, with few words. */
export function imageCaption({ preview, width, height }: Pick<HistoryItem, 'preview' | 'width' | 'height'>): string {
  const isWords = 2 * lengthOf(preview, /[\p{L}\p{N}]{3,}/gu) > lengthOf(preview, /\S/g);
  return isWords ? preview : `${width} × ${height}`;
}
