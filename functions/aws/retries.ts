import { ServiceError } from './service-error.ts';

/** The longest waits before a second attempt, which are the SDK's. */
const BACKOFF_MS = { fault: 100, throttle: 500 };

/** With these no connection was made, so nothing was sent. */
const UNSENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];

/**
 * The longest wait before another attempt; `undefined` if there must be none. A write is sent again
 * only if it is certain that it was not carried out: after a timeout or a 5xx it may have been.
 */
export function backoffAfter(error: unknown, isWrite = false): number | undefined {
  if (error instanceof ServiceError && error.isThrottle) return BACKOFF_MS.throttle;
  if (error instanceof ServiceError && error.status < 500) return undefined;
  return isWrite && !UNSENT.includes(codeOf(error)) ? undefined : BACKOFF_MS.fault;
}

export function isReset(error: Error): boolean {
  return ['ECONNRESET', 'EPIPE'].includes(codeOf(error));
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
