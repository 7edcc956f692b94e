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
