import { messageOf } from '../errors.ts';
import { policies } from './policies.ts';
import type { Load, Policy } from './policy.ts';

/** A developer's policy, made safe: where it fails `elastic` decides. Reports the first failure. */
export function guardPolicy(policy: Policy, report?: (error: Error) => void): Policy {
  let isReported = false;
  return (load) => {
    try {
      return ask(policy, load);
    } catch (cause) {
      const message = `The policy failed, so "elastic" decides whenever it does: ${messageOf(cause)}`;
      if (!isReported) report?.(new Error(message, { cause }));
      isReported = true;
      return policies.elastic(load);
    }
  };
}

function ask(policy: Policy, load: Load): number {
  const slaves: unknown = policy({ ...load });
  if (typeof slaves === 'number' && slaves >= 0) return Math.ceil(slaves);
  // An async policy that rejected unheard would end the whole master.
  if (slaves instanceof Promise) slaves.catch(() => {});
  throw new TypeError(`It gave ${String(slaves)}. Return a number of slaves, from 0 up.`);
}
