// Words that mean much the same, so that what is learned of one holds for the others.
import { PASSWORD_WORDS } from '../places/labelled-passwords';

const TOPICS = Object.entries({
  password: new RegExp(`pass(?!e[ds]|i|p?or|a)|(?<!\\$[({]?)pw|psk|secret|cred|phrase|${PASSWORD_WORDS}`),
  key: /key|tok|auth(?!or\b)|bearer|licen|cookie|hmac|cipher|crypt|community/,
  account: /user|login|log in|admin|root|account|connect|bind|smtp|ldap|sql|proxy|socks|wi-?fi/,
  id: /\b(?:u?u?id|sha|md|hash|sum|checksum|digest|commit|rev|version|name|file|path|public|pub|trace|etag)s?\b/,
});

/** The text is in small letters. */
export const topicsOf = (text: string): string[] =>
  TOPICS.filter(([, words]) => words.test(text)).map(([topic]) => topic);

export const speaksOfSecrets = (text: string): boolean => topicsOf(text.toLowerCase()).some((topic) => topic !== 'id');
