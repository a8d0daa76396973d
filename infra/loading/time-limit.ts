import { runInNewContext } from 'node:vm';

/** Far more than the largest map takes to prepare. */
const LIMIT_MS = 20_000;

/** Runs a project's code on the tool's own thread, which an endless loop must not take for good. */
export function withTimeLimit<Result>(run: () => Result, limitMs = LIMIT_MS): Result {
  try {
    return runInNewContext('run()', { run }, { timeout: limitMs, displayErrors: false });
  } catch (cause) {
    if (Reflect.get(Object(cause), 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    const message = `Its code was still running after ${limitMs / 1000} s. Look for an endless loop.`;
    throw new RangeError(message, { cause });
  }
}
