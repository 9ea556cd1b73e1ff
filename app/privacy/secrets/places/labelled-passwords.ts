// Passwords in what people write for each other: after the word for one in their language.
import type { Finding } from '../rule';
import { looksChosen, looksGenerated, unquoted } from '../values';
import { isPassphrase } from '../words/passphrases';
import { cued, matchesAt, type CuedFinder } from './cues';

/** The word for a password in the major languages. */
export const PASSWORD_WORDS = [
  'password|passwort|passwd|passord|mot de passe|mot_de_passe|motdepasse|mdp|clave|palavra-passe|kennwort|wachtwoord|contraseña|contrasena',
  'senha|lösenord|losenord|adgangskode|salasana|hasło|haslo|heslo|jelszó|jelszo|parola|parolă|şifre|kata sandi|mật khẩu',
  'пароль|κωδικός|סיסמה|كلمة المرور|كلمة السر|رمز عبور|पासवर्ड|รหัสผ่าน|密码|密碼|口令|パスワード|비밀번호|암호',
].join('|');
const WORD = new RegExp(PASSWORD_WORDS, 'iy');
/** A colon, a word for "is", or the border of a cell. */
const AFTER_WORD =
  /(?:(?<!PASSWO?R?D)_(?:DB|BD|ADMIN|ROOT|PROD)(?==))?["'*`]{0,2}(?<joint>[ \xa0]?[:=：](?:\*\*|\*(?=\s))?[ \t\xa0]{0,16}| (?:is|was|ist|lautet|es|est|[éèe]|är|er|[—–-]):? |[是为為は는은][:：]? ?| {0,40}\| {0,40})(?<word>[!-~\xc0-\u052f]{6,256})(?![!-~])/y;
/** A hash, an address or a path, and code. */
export const NO_PASSWORD = /^\$\w{1,9}\$.{20}|^[a-z]+:\/\/|^[.~]?\/[a-z]{3}|^[a-z]{3,}[\w.]*\(.*\)[,;]?$/;
export const MAX_HEAD_LENGTH = 1000;

export const isPassword = (value: string): boolean =>
  !NO_PASSWORD.test(value) && (looksGenerated(value) || looksChosen(value) || isPassphrase(value));

function findAfterWord(text: string, label: string, from: number): Finding[] {
  AFTER_WORD.lastIndex = from;
  const { joint = '', word } = AFTER_WORD.exec(text)?.groups ?? {};
  if (!word) return [];
  // The sentence may be a string in JSON.
  const { value, offset } = unquoted(word.replace(/(?<=^[^"]+)"(?:[}\]]+,?|,".*)$/, ''));
  const start = AFTER_WORD.lastIndex - word.length + offset;
  // The rules for named values know where an English setting ends, and tell it from code.
  const isSetting = /^passw(?:or)?d$/i.test(label) && /^ ?[:=]/.test(joint);
  const isFound = isSetting ? joint === ': ' && looksGenerated(value) && isPassword(value) : isPassword(value);
  const isHeading = () =>
    joint.includes('|') && /^.*\r?\n[ |:]{1,4}--/.test(text.slice(start, start + MAX_HEAD_LENGTH));
  return isFound && !isHeading() ? [{ label: 'secret', start, end: start + value.length }] : [];
}

export const labelledPasswords: CuedFinder = {
  cues: PASSWORD_WORDS.split('|'),
  find: (text, starts) =>
    [...matchesAt(WORD, text, starts)].flatMap(({ 0: label, index }) =>
      findAfterWord(text, label, index + label.length),
    ),
};

/** The word itself with digits or signs for letters, or with a number after it, needs no name. */
export const disguisedPassword = cued(['p@ss', 'p@55', 'p@$$', 'pa55', 'pa$$', 'p4ss', 'p455', 'passw'], {
  label: 'password',
  pattern:
    /(?<![\w$./-])p[a@4][s5$]{2}w[o0]rd\d{0,6}(?:[!#$%^&*]{1,4}[a-z\d]{1,32}){0,4}!?(?![\w(]|[./-]\w|["']? ?[:=])/iy,
  accept: (word) => !/^password\d{0,2}!?$/i.test(word),
});
