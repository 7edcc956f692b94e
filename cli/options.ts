import { type Command, InvalidArgumentError } from 'commander';

/** A parser for an option that takes a whole number. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Use a whole number ${range}.`);
  };
}

/** 0 asks for any free port. */
export const portNumber: (text: string) => number = wholeNumber(0, 65_535);

const EXAMPLES = new WeakMap<Command, string[]>();

export function examplesOf(command: Command): string[] {
  return EXAMPLES.get(command) ?? [];
}

/**
 * Ends a command's help with examples, each given without the leading `skillgauge`. The subcommands that it has by now
 * show those that name them.
 */
export function addExamples(command: Command, examples: string[]): void {
  EXAMPLES.set(command, examples);
  for (const subcommand of command.parent ? command.commands : []) {
    const own = examples.filter((example) => `${example} `.startsWith(`${command.name()} ${subcommand.name()} `));
    if (own.length > 0) addExamples(subcommand, own);
  }
  command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  skillgauge ${example}`).join('\n')}`);
}

export function dollars(text: string): number {
  const amount = Number(text.replace(/^\$/, ''));
  if (amount > 0 && amount <= 1e6) return amount;
  throw new InvalidArgumentError('Use an amount in US dollars above 0, such as 2.50.');
}

export function addCaptureFilters(command: Command): Command {
  return command
    .option('--run <run>', 'the captures of one run, by id or name')
    .option('--team <name>', 'only this team')
    .option('--project <name>', 'only this project')
    .option('--user <name>', 'only this user')
    .option('--model <name>', 'only this model')
    .option('--session <id>', 'only this session')
    .option('--skill <name>', 'only captures that loaded this skill')
    .option('--origin <origin>', 'only this origin, such as gateway or claude-code')
    .option('--failing', 'only failing captures')
    .option('--cause <id>', 'only captures of this failure group')
    .option('-q, --q <words>', 'only captures that a search for these words finds')
    .option('--from <time>', 'from this date or time')
    .option('--to <time>', 'up to this time, or to the end of this date')
    .option('--tz <zone>', 'the zone of dates (default: UTC)');
}
