import { Command } from 'commander';
import { addDevCommand } from './dev/command.ts';

const program = new Command('ghostloop')
  .description('Multiplayer browser games whose loop and AI run on AWS Lambda.')
  .showHelpAfterError('Add --help to see the options.');
addDevCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  const wantsStack = process.env['GHOSTLOOP_DEBUG'] !== undefined;
  console.error(error instanceof Error && !wantsStack ? `error: ${error.message}` : error);
  // Whatever had already started must not keep a failed command alive.
  process.exit(1);
}
