// Passwords of every punctuation mark, in the places where people write them, and ids that only look like one.
import { expect, test } from 'vitest';
import { blanked, missed } from './masking';
import { PUNCTUATION } from './secret-generators';
import { ALPHANUMERIC, HEX, random } from './secret-samples';

const WRITTEN = [
  'the password is § for now',
  '| user | bob |\n| password | § |\n',
  '| User | Password |\n| --- | --- |\n| bob | § |\n',
  'name,password,url\r\nbob,§,x.test\r\n',
  '\ufeff"name";"login_password"\n"bob";"§"\n',
  'user\tPassword\nbob\t§',
  'bob@x.test:§',
  '"app" "§"\n',
  'Passwort: §',
  'La contraseña es §',
  'Mot de passe : §',
  'Пароль: §',
  '密码：§。',
];

test.each([
  'DATABASE_URL=postgres://a:§@db/x',
  '{"url": "https://me:§@example.com/@scope?mail=a@b.test"}',
  'DB_PASSWORD="§"',
  "export JWT_SECRET='§'\n",
  'A=1\nDB_PASSWORD=§\nB=2',
  'API_TOKEN=§',
  '  password: §\n',
  ...WRITTEN,
])('over 99 in 100 passwords of any marks are masked exactly in %j', async (frame) => {
  const passwords = Array.from({ length: 500 }, (_, index) => random(16 + (index % 9), ALPHANUMERIC + PUNCTUATION));
  const misses = await missed(frame, passwords);
  expect(misses.length, misses.join('\n')).toBeLessThan(5);
});

test.each(['postgres://a:§@db/x', 'DB_PASSWORD="§"', 'DB_PASSWORD=§'])(
  'every mark at every place in %j',
  async (frame) => {
    const passwords = [...PUNCTUATION].flatMap((mark) =>
      ['§Z5p35ivjUSboIY9', 'Z5p35ivjUSboIY9§', 'Z5p35iv§§jUSboIY9'].map((form) => form.replaceAll('§', () => mark)),
    );
    // A shell reads this one as a variable.
    expect((await missed(frame, passwords)).filter((password) => !password.startsWith('$'))).toEqual([]);
  },
);

test.each(WRITTEN)('a password that a person chose in %j', async (frame) =>
  expect(await missed(frame, ['Summer2026', 'hunter2', 'Tr0ub4dor&3'])).toEqual([]),
);

test.each(['DB_PASSWORD="§"', 'DB_PASSWORD=§'])('what looks like an expression in %j', async (frame) =>
  expect(await missed(frame, ['+gSVTzU0d,9z_!+tSf9)', '+summer(rain)', 'blue(moon)', 'horse[battery]'])).toEqual([]),
);

test.each([
  'GHSA-jfh8-c2jp-5v3q',
  '- key: GHSA-jfh8-c2jp-5v3q',
  'AV:N/AC:L/Au:N/C:P/I:N/A:N',
  'o---o---*---o---o',
  '123456789012345678901234567890n',
  '#define TRUST_SERVER_AUTH 0xce536358UL',
  'claude/fix-login-01Xk9fQ2mZr7LpT4vBn8sWcD',
  'git push origin claude/fix-api-key-01Xk9fQ2mZr7LpT4vBn8sWcD',
  'feature/PROJ-12-add-search-x7KqZ2vR',
  'fix-login-01Xk9fQ2mZr7LpT4vBn8sWcD',
  'PR_kwDOJx7Kq85vRb9T',
  'R_kgDOJx7Kqw',
  'the item PVTI_lADOBx7KqZ2vRb9TfW3pzgLm8YcD4xQ is done',
  `Cache restored from key: Linux-node-${random(64, HEX)}`,
  `Cache saved with key: v1-${random(64, HEX)}`,
  `key: macOS-pip-3.12-${random(64, HEX)}`,
  `Linux-node-${random(64, HEX)}`,
  '["http://localhost:3000","bob@x.test"]',
  '<a href="http://host:port">bob@x.test</a>',
  'http://localhost:3000/u/Xk9fQ2mZr7@2x.png',
  'git@github.com:me/project2.git bob@x.test:/srv/app2 bob@x.test:backup2.tar.gz',
  'scp notes bob@x.test:Backup2026',
  'The password is Base64-encoded, and the password is **required**.',
  '| password | string | The password |\n| Password | varchar(255) |',
  '| Password | Address2 |\n| --- | --- |\n| required | none |',
  'connect(\n  user, password,\n  host, timeout,\n)',
  'Passwort: erforderlich\n密码：至少8个字符\nContraseña: %(password)s',
  'SECRET_KEY=os.environ["KEY"]\nPASSWORD=getpass()',
  'INFO auth user=ann req=1lpwd4iKq35090 path=/v2/login',
  'mysql+pymysql://<user>:<password>@<host>[:<port>]/<dbname>',
  'ipTestKeyRealIP: ipForXFF3External,',
  'my $userpass = "$user:$pass";',
  'token.encode("utf-16-le")',
  '`Vec<u8>`',
  'spawn<F>(&mut',
  '"--password=#{config[:password]}"',
  'PASSWORD=self.password)',
  '$_[0]->{+NAME}',
  'KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny},',
  'passwordAttribute := passwordChallengeAttribute{',
  'pass := base64.RawURLEncoding.EncodeToString(secretBytes[:])',
  `connect("UID=$self->{'UID'};PWD=$self->{'PWD'};");`,
  '768.667h172v-172h-172v172zM426',
  '960V832q0-26-19-45t-45-19H448q-26',
  "const ALPHABET = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz';",
  '=?UTF-8?b?I8KjIGPCqSBywq4gdcK1?=',
  `${random(40)}+${random(35)}`,
  `https://www.youtube.com/playlist?list=PL${random(16)}_${random(15)}`,
  'newEmojiWithTone("\\U0001f44b@")',
  '"MDU6SXNzdWUyMTc5NTQ0OTc=",',
  ...['MurmurHash3', 'TryJoin4', 'DogOrHuman', 'Europe/Ljubljana', 'Webapp::App1', 'OAuth2Mixin', 'MySQL/MariaDB'],
  `"${random(40)}+${random(35)}\\n",`,
  // A line of a program, and one of a certificate.
  btoa(`${atob(random(48))}\x00\x01\x03env\x14wasm_on_header`),
  btoa(`${atob(random(32))}\x06\x03U\x04\x0a\x0c\x11Example Works Ltd`),
])('%j is ordinary', async (text) => expect(await blanked(text)).toBe(text));
