// An account as people note it down, with no word for its password: `bob@example.com / x7KqZ2vRb9Tf`.
import { findLonePassword } from './lone-password';
import { applyRule, type Finding, type Rule } from '../rule';

const { raw } = String;
const ACCOUNT = raw`\w@[\w.-]{1,64}\.[a-z]{2,12}|\b(?:[Uu]ser(?:name)?|[Ll]ogin): ?[\w.-]{1,64}`;
/** The next line, a slash or the next cell. */
const JOINT = raw`[ \t]{0,8}\r?\n[ \t]{0,8}| / |\t`;
const EMAIL_ADDRESS = /@[\w.-]+\.[a-z]{2,12}\W?$/;

const passwordAfterAccount: Rule = {
  label: 'password',
  // Only looked at, since in a list of addresses the next word is an account too.
  pattern: new RegExp(raw`(?:${ACCOUNT})(?=(?:${JOINT})(?<secret>[!-~]{8,128})[ \t]*$)`, 'dgm'),
  accept: (word) => !EMAIL_ADDRESS.test(word) && findLonePassword(word).length > 0,
};

export const findPasswordsAfterAccounts = (text: string): Finding[] => applyRule(passwordAfterAccount, text);
