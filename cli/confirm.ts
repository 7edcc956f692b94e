import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { SkillgaugeError } from '@/core/errors';
import { note } from './output';

export interface ConfirmOptions {
  yes?: boolean;
  dryRun?: boolean;
}

export function addConfirmOptions(command: Command, verb = 'go'): Command {
  return command.option('-y, --yes', 'go ahead without asking').option('--dry-run', `only say what would ${verb}`);
}

async function ask(lines: string[]): Promise<void> {
  if (!process.stdin.isTTY) throw new SkillgaugeError('invalid', `${lines.join(' ')} Add --yes to go ahead.`);
  note(lines.join('\n'));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Go ahead? [y/N] ').catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new SkillgaugeError('invalid', 'Nothing was changed.');
}

/** For what cannot be undone: says what `act` would do, and asks, before it is done. */
export async function confirmed<Outcome>(
  { yes, dryRun }: ConfirmOptions,
  act: (confirm: boolean) => Promise<Outcome>,
  describe: (outcome: Outcome) => string[],
): Promise<Outcome> {
  if (dryRun) return act(false);
  if (!yes) await ask(describe(await act(false)));
  return act(true);
}
