// The words of English and of code. test/privacy/training/ordinary-words.ts makes their sets.
import { piecesOf } from '../values';
import ordinary from './ordinary-words.json';
import { isInSet } from './word-set';

const words = Buffer.from(ordinary.words, 'base64');
const common = Buffer.from(ordinary.common, 'base64');

/** The set has no plurals, and no words under three letters. */
export const isOrdinaryWord = (word: string): boolean =>
  [word, word.replace(/s$/i, '')].some((form) => form.length >= 3 && isInSet(form.toLowerCase(), words));

/** Whether many unrelated programs have it, in their names or their comments. */
export const isCommonInCode = (word: string): boolean => isInSet(word.toLowerCase(), common);

/** A word, or two that are run together. Chance spells too many words of three letters for those to count. */
function isMadeOfWords(piece: string): boolean {
  if (piece.length < 4 || piece.length > 24) return false;
  const splitsAt = (at: number) =>
    (/^my$/i.test(piece.slice(0, at)) || isOrdinaryWord(piece.slice(0, at))) && isOrdinaryWord(piece.slice(at));
  return isOrdinaryWord(piece) || (piece.length >= 8 && [...piece].some((_, at) => splitsAt(at)));
}

/** Whether it has too few real words for a name or a phrase. */
export const lacksWords = (value: string): boolean =>
  piecesOf(value).filter(isMadeOfWords).join('').length * 3 < value.replace(/[^a-z\d]/gi, '').length;

/** Abbreviations lack words too, so this also asks for digits or stray capitals among the letters. */
export const isGibberish = (value: string): boolean =>
  /[a-z]/i.test(value) && /\d|[a-z][A-Z]{2}.*[a-z][A-Z]{2}/.test(value) && lacksWords(value);
