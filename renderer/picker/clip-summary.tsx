// A clip in one line.
import { Files, Image, KeyRound, Link, TextAlignStart } from 'lucide-react';
import type { HistoryItem } from '../../app/history/history';
import { Highlighted, firstMatch } from './highlighted';
import { imageCaption } from './image-caption';

const ICONS = { text: TextAlignStart, link: Link, image: Image, files: Files };
/** A match further in than this would be cut off, so the line starts closer to it. */
const VISIBLE_CHARACTERS = 28;
const LEAD_IN = 12;

/** The time is there because an id can be used again after a clear. */
export const pictureUrl = (size: 'thumbnail' | 'image', { id, firstCopiedAt }: HistoryItem): string =>
  `/${size}/${id}?${firstCopiedAt}`;

export function ClipIcon({ item }: { item: HistoryItem }) {
  const Icon = item.sensitive ? KeyRound : ICONS[item.kind];
  return (
    <span className={`clip-icon ${item.sensitive ? 'sensitive' : item.kind}`}>
      <Icon role="img" aria-label={item.sensitive ? 'Credential' : item.kind} />
      {item.kind === 'image' && (
        <span className="thumbnail" style={{ backgroundImage: `url("${pictureUrl('thumbnail', item)}")` }} />
      )}
    </span>
  );
}

export function ClipTitle({ item, query }: { item: HistoryItem; query: string }) {
  let line = item.preview.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const match = firstMatch(line, query);
  if (item.kind === 'image' && match === undefined) {
    return (
      <span className="title">
        Image <span className="faint">{imageCaption(item)}</span>
      </span>
    );
  }
  if (match !== undefined && match > VISIBLE_CHARACTERS)
    line = `…${[...line.slice(0, match)].slice(-LEAD_IN).join('')}${line.slice(match)}`;
  return (
    <span className="title">
      {line ? <Highlighted text={line} query={query} /> : <span className="faint">Blank text</span>}
    </span>
  );
}
