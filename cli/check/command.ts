import { InvalidArgumentError, type Command } from 'commander';
import type { CheckFlags } from './run.ts';

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('play a short match on a running platform, and say what works and why not')
    .argument('<url>', 'the address that players open', parseSiteUrl)
    .option('--game <id>', 'the game to play (default: the first)')
    .option('--json', 'print the report as one line of JSON')
    .action(async (url: string, flags: CheckFlags) => {
      const { runCheck } = await import('./run.ts');
      await runCheck(url, flags);
    });
}

/** An address copied from a browser may end in a route, a query or the page's name. */
function parseSiteUrl(text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new InvalidArgumentError('Give the address that players open, with https:// or http://.');
  }
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/(index\.html)?$/, '');
}
