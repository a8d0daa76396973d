import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { POLICY_NAMES, type PolicyName } from '../engine/tasks/policies.ts';
import { CLOUD_PROFILES, type CloudProfileName } from '../local-emulator/types.ts';
import type { LocalPlatformOptions } from './local-platform.ts';

/** The flags of every command that starts a local platform. */
export interface PlatformFlags {
  readonly cloud: CloudProfileName;
  readonly rtt: number;
  readonly map?: string;
  readonly policy?: PolicyName;
}

const MAX_RTT_MS = 10_000;

export function addPlatformFlags(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--cloud <profile>',
        "aws adds modelled delays; new-account adds such an account's quotas",
      )
        .choices(CLOUD_PROFILES)
        .default('instant'),
    )
    .option(
      '--rtt <ms>',
      'round trip between a player and the gateway',
      wholeNumber(0, MAX_RTT_MS),
      0,
    )
    .option('--map <file>', 'play on this map (.map, .txt or .lay)')
    .addOption(
      new Option('--policy <name>', "the balancing policy, in place of the config's").choices(
        POLICY_NAMES,
      ),
    );
}

/** What the flags ask of `startLocalPlatform`, for the project in the current folder. */
export function platformOptions(flags: PlatformFlags): LocalPlatformOptions {
  return {
    directory: process.cwd(),
    cloud: flags.cloud,
    rttMs: flags.rtt,
    map: flags.map === undefined ? undefined : resolve(flags.map),
    policy: flags.policy,
  };
}

/** Makes a parser for a flag's value. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}
