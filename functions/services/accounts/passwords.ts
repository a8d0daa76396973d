import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { PASSWORD_COST, type PasswordCost } from './password-cost.ts';

const SALT_BYTES = 16;
const KEY_BYTES = 32;

/** `scrypt$N$r$p$SALT$KEY`. */
export async function hashPassword(password: string, cost = PASSWORD_COST): Promise<string> {
  const salt = randomBytes(SALT_BYTES);
  const key = await derive(password, salt, cost);
  return `${prefixOf(cost)}${salt.toString('base64url')}$${key.toString('base64url')}`;
}

/** With no hash it does the same work, so that the time taken does not tell which logins exist. */
export async function isPassword(password: string, hash: string | undefined): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = (hash ?? prefixOf(PASSWORD_COST)).split('$');
  const cost = { N: Number(N), r: Number(r), p: Number(p) };
  const derived = await derive(password, Buffer.from(salt, 'base64url'), cost);
  return hash !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}

export function hasOldCost(hash: string): boolean {
  return !hash.startsWith(prefixOf(PASSWORD_COST));
}

function prefixOf({ N, r, p }: PasswordCost): string {
  return `scrypt$${N}$${r}$${p}$`;
}

function derive(password: string, salt: Buffer, cost: PasswordCost): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose the same accented letter.
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
