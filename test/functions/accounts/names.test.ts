import { expect, test } from 'vitest';
import { foldLogin, newLoginOf, nicknameOf } from '../../../functions/services/accounts/names.ts';
import { hashPassword, isPassword } from '../../../functions/services/accounts/passwords.ts';

const SCOTLAND = '\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}';

test.each(['李', 'مریم\u200Cبانو', 'क्षत्रिय', '👨‍👩‍👧‍👦', SCOTLAND, '<b>x</b>', '👍🏽'.repeat(20)])(
  '%j is a nickname',
  (nickname) => expect(nicknameOf(nickname)).toBe(nickname),
);

test.each([
  ' ',
  '\u3164',
  '\u200D',
  'a\nb',
  'a\u202Eb',
  'a\u2066b',
  'a\u{E0067}',
  'a\uD800',
  `x${'\u0301'.repeat(9)}`,
  'a'.repeat(21),
  '👨‍👩‍👧‍👦'.repeat(9),
])('%j is no nickname', (typed) => expect(() => nicknameOf(typed)).toThrow(/nickname/));

test.each([
  ['ＡＤＡ\u00A0', 'ada'],
  ['a\u200Bda', 'ada'],
  ['ΟΔΟΣ', 'οδοσ'],
  ['STRAẞE', 'strasse'],
])('%j and %j are one login', (first, second) => expect(foldLogin(first)).toBe(foldLogin(second)));

test.each(['a', '  ', 'a\u0000b', 'x'.repeat(65), 'AB'.repeat(12)])('%j is no login', (typed) =>
  expect(() => newLoginOf(typed)).toThrow(/login/),
);

test('a password is hashed at the full cost, and matches in either Unicode form', async () => {
  const hash = await hashPassword('caf\u00E9 au lait');
  expect(hash).toMatch(/^scrypt\$32768\$8\$3\$/);
  expect(await isPassword('cafe\u0301 au lait', hash)).toBe(true);
});
