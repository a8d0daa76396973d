import type { UsageLimits } from './contracts/usage-limits.ts';
import type { PolicyName } from './tasks/policies.ts';
import type { Policy } from './tasks/policy.ts';

/** What `ghostloop.config.ts` exports. */
export interface Config {
  /** The games' folders, from the config's own. `map` names a file to play on by default. */
  readonly games: readonly (string | { readonly folder: string; readonly map?: string })[];
  /** Where tasks run: a built-in policy's name, or your own function. `elastic` unless given. */
  readonly policy?: PolicyName | Policy;
  /**
   * How many concurrent Lambda runs the deployment may count on. The number of rooms and the
   * slaves' budget follow from it. 10, a new account's quota, unless given.
   */
  readonly lambdaConcurrency?: number;
  /** The most rooms that one master hosts. 10 unless given. */
  readonly roomsPerMaster?: number;
  /** What players may use. Each limit has a default above what honest players need. */
  readonly limits?: Partial<UsageLimits>;
}

export const DEFAULTS = { lambdaConcurrency: 10, roomsPerMaster: 10 } as const;

/** Gives a config its type. */
export function defineConfig(config: Config): Config {
  return config;
}
