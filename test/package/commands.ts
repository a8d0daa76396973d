import type { Command } from 'commander';
import { createProgram } from '../../cli/program.ts';

/** Every command that does something, by the words that start it. */
export function allCommands(parent: Command = createProgram(), words = 'ghostloop') {
  return parent.commands.flatMap((command): { name: string; command: Command }[] => {
    const name = `${words} ${command.name()}`;
    return command.commands.length > 0 ? allCommands(command, name) : [{ name, command }];
  });
}

export const argumentsOf = ({ registeredArguments }: Command) =>
  registeredArguments.map((each) => (each.required ? `<${each.name()}>` : `[${each.name()}]`));
