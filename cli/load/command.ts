import { InvalidArgumentError, type Command } from 'commander';
import { LIMITS } from '../../engine/contracts/limits.ts';
import { addPlatformFlags, wholeNumber } from '../platform-flags.ts';
import { parseSiteUrl } from '../site-url.ts';
import type { LoadFlags } from './run.ts';

export function addLoadCommand(program: Command): void {
  const command = program
    .command('load')
    .description('play with scripted players, and report speed, losses and cost')
    .option('--game <id>', 'the game to play (default: the first)')
    .option('--rooms <number>', 'rooms at once', wholeNumber(1, 200), 1)
    .option('--players <number>', 'players in each room', wholeNumber(1, LIMITS.seats), 1)
    .option('--set <option=value>', "set one of the game's options; may be repeated", addOption)
    .option('--seconds <number>', 'how long to play', wholeNumber(1, 3600), 10)
    .option('--rate <number>', "a player's commands a second (default: the game's)", parseRate)
    .option('--chaos', 'kill masters and slaves and cut sockets every few seconds')
    .option(
      '--master-seconds <number>',
      "a master's time limit; a short one shows hand-overs",
      wholeNumber(3, 900),
    )
    .option('--url <address>', 'play on this running platform, not on a new emulator', parseSiteUrl)
    .option('--control-url <address>', "with --url: that emulator's control port, for its figures")
    .option('--json', 'print the report as one line of JSON');
  addPlatformFlags(command).action(async (flags: LoadFlags) => {
    const { runLoad } = await import('./run.ts');
    await runLoad(flags);
  });
}

function addOption(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) {
    throw new InvalidArgumentError('Write it as OPTION=VALUE, such as endless=true.');
  }
  return { ...earlier, [name.trim()]: value };
}

function parseRate(text: string): number {
  const rate = /^\d*\.?\d+$/.test(text) ? Number(text) : NaN;
  if (rate <= 60) return rate;
  throw new InvalidArgumentError('Give a number from 0 to 60.');
}
