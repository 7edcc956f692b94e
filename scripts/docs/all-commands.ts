import type { Command } from 'commander';
import { createProgram, loadCommand } from '@/cli/program';

/** The program with every command loaded, which a real start never needs. */
export async function wholeProgram(): Promise<Command> {
  const program = createProgram();
  await Promise.all(program.commands.map(loadCommand));
  return program;
}

/** Each subcommand follows its parent. */
export function commandsUnder(parent: Command): Command[] {
  return parent.commands.flatMap((command) => [command, ...commandsUnder(command)]);
}

/** Such as `skills diff`. */
export function fullName(command: Command): string {
  return command.parent?.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}
