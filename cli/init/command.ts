import type { Command } from 'commander';
import type { InitFlags } from './run.ts';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a small game, with a test and a CDK app, that uses this copy of Ghostloop')
    .argument('[directory]', 'where to write it', '.')
    .option('--no-install', 'do not run npm install afterwards')
    .action(async (directory: string, flags: InitFlags) => {
      const { runInit } = await import('./run.ts');
      runInit(directory, flags);
    });
}
