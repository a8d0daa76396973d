import { createHash, randomBytes } from 'node:crypto';

/** A bearer secret: a session's token, or a ticket. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Only this is stored, so a copy of the table signs nobody in. Secrets are random: no salt. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url');
}

/** In hexadecimal, so that no id looks like a flag on a command line. */
export function newId(): string {
  return randomBytes(12).toString('hex');
}
