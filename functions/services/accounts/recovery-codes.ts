import { randomInt } from 'node:crypto';
import { hashOf } from '../../store/secrets.ts';

/** Without I, L, O and U, which are misread on paper. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** 100 random bits, as four groups of five. */
export function newRecoveryCode(): string {
  const group = (): string =>
    Array.from({ length: 5 }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
  return Array.from({ length: 4 }, group).join('-');
}

/** Forgives case, dashes, spaces, and the letters that look like digits. */
export function recoveryHashOf(typed: string): string {
  const code = typed
    .normalize('NFKC')
    .toUpperCase()
    .replaceAll(/[^\dA-Z]/g, '');
  return hashOf(code.replaceAll('O', '0').replaceAll(/[IL]/g, '1'));
}
