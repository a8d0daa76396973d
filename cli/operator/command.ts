import type { Command } from 'commander';
import { parseSiteUrl } from '../site-url.ts';
import type { OperatorFlags } from './run.ts';

export function addOperatorCommand(program: Command): void {
  const operator = program
    .command('operator')
    .description("choose a deployment's operators, with your own AWS credentials");
  const subcommand = (name: string, description: string): Command =>
    operator
      .command(name)
      .description(description)
      .requiredOption('--table <name>', "the stack's output TableName")
      .option('--region <region>', "the stack's region, if not that of your AWS profile");

  subcommand('add', 'make a user an operator, or make a new one and print a sign-in link')
    .argument('[user]', 'a login or a user id')
    .option('--url <url>', "the stack's output PlayUrl, for a new operator's link", parseSiteUrl)
    .action(async (user: string | undefined, flags: OperatorFlags) => {
      const { runAdd } = await import('./run.ts');
      await runAdd(user, flags);
    });
  subcommand('remove', 'make an operator an ordinary user again')
    .argument('<user>', 'a login or a user id')
    .action(async (user: string, flags: OperatorFlags) => {
      const { runRemove } = await import('./run.ts');
      await runRemove(user, flags);
    });
  subcommand('list', 'print the operators').action(async (flags: OperatorFlags) => {
    const { runList } = await import('./run.ts');
    await runList(flags);
  });
}
