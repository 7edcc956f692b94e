import { type Command, Help } from 'commander';
import { examplesOf } from '@/cli/options';
import { fullName, wholeProgram } from './all-commands';
import { blocks, code, GENERATED, table } from './markdown';

const INTRODUCTION = `Every command works whether or not \`serve\` is running, and several may share one data folder.
The exit code is 0 for success, 1 for a failed check, and 2 when the command could not run. Under \`--json\`, standard
output is one JSON value, or \`{error: {code, message}}\`, and progress goes to standard error.
[Settings](settings.md#variables) lists the variables. These options go before or after any command:`;

const help = new Help();

function inputs(command: Command): string {
  const rows = [
    ...command.registeredArguments.map((argument) => [code(argument.name()), help.argumentDescription(argument)]),
    ...command.options.flatMap((option) =>
      option.hidden ? [] : [[code(option.flags), help.optionDescription(option)]],
    ),
  ];
  return rows.map(([name, meaning]) => `- ${name}: ${meaning?.replace(/[<*]/g, '\\$&')}`).join('\n');
}

function section(command: Command): string {
  const heading = `${command.parent?.parent ? '###' : '##'} ${fullName(command)}`;
  const subcommands = command.commands.map(section);
  if (subcommands.length > 0 && inputs(command) === '') return blocks(heading, ...subcommands);
  const usage = code(`skillgauge ${fullName(command)} ${command.usage().replace('[options]', '').trim()}`.trim());
  const examples = ['```sh', ...examplesOf(command).map((example) => `skillgauge ${example}`), '```'].join('\n');
  return blocks(heading, `${usage}: ${command.description()}.`, inputs(command), examples, ...subcommands);
}

export async function cliReference(): Promise<string> {
  const program = await wholeProgram();
  const index = program.commands.map((command) => [
    `[${code(command.name())}](#${command.name()})`,
    command.description(),
  ]);
  return blocks(
    '# Command line',
    GENERATED,
    INTRODUCTION,
    inputs(program),
    table(['Command', 'Does'], index),
    ...program.commands.map(section),
  );
}
