import { ENVIRONMENT } from '../../engine/contracts/environment.ts';

/** One of the values that the stack hands a function. */
export function setting(name: keyof typeof ENVIRONMENT): string {
  const value = process.env[ENVIRONMENT[name]];
  if (value) return value;
  throw new Error(
    `${ENVIRONMENT[name]} is not set. Deploy this function with the Ghostloop construct.`,
  );
}
