import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import { expect, test, vi } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { examplesOf } from '@/cli/options';
import { commandsUnder, fullName, wholeProgram } from './all-commands';

// Examples are parsed, never carried out.
const action = Command.prototype.action;
const reached = vi.fn();
vi.spyOn(Command.prototype, 'hook').mockReturnThis();
vi.spyOn(Command.prototype, 'action').mockImplementation(function (this: Command) {
  return action.call(this, () => reached(fullName(this)));
});

const program = await wholeProgram();
const commands = commandsUnder(program).map((command) => [fullName(command), command] as const);

/** Up to a pipe, a redirection or a comment. */
function wordsOf(example: string): string[] {
  const words = example.replace(/ [<>|#] .*/, '').match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  return words.map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

test.each(commands)(
  'the help of %s has examples that parse, and describes all that it takes',
  async (name, command) => {
    reached.mockClear();
    for (const example of examplesOf(command)) await program.parseAsync(wordsOf(example), { from: 'user' });
    expect(reached).toHaveBeenCalledWith(expect.stringMatching(`^${name}`));

    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toContain(`Examples:\n  skillgauge ${examplesOf(command)[0]}`);
    const inputs = [...command.registeredArguments, ...command.options];
    expect(inputs.filter(({ description }) => !description).map((input) => input.name())).toEqual([]);
  },
);

test("the commands in Skillgauge's own skill parse", async () => {
  const skill = readFileSync(packagePath('skills', 'skillgauge', 'SKILL.md'), 'utf8');
  const examples = [...skill.matchAll(/(?:^|`)skillgauge (\w+ [^`\n]+)/gm)].map(([, example]) => example);
  expect(examples.length).toBeGreaterThan(10);
  reached.mockClear();
  for (const example of examples) await program.parseAsync(wordsOf(example.replace('NUMBER', '1')), { from: 'user' });
  expect(reached).toHaveBeenCalledTimes(examples.length);
});

const PAGES = globSync(['README.md', 'docs/*.md'], { cwd: packagePath() });

test.each(PAGES)('the commands in %s parse', async (name) => {
  const page = readFileSync(packagePath(name), 'utf8');
  const blocks = page.match(/^```(sh|console)$.*?^```/gms)?.join('\n') ?? '';
  for (const [line, example = ''] of blocks.matchAll(/^(?:\$ |\w+=\S+ )?skillgauge (.*)/gm)) {
    await expect(program.parseAsync(wordsOf(example), { from: 'user' }), line).resolves.toBe(program);
  }
});

test('a wrong example would be noticed', async () => {
  await expect(program.parseAsync(wordsOf('run a.yaml --trails 3'), { from: 'user' })).rejects.toThrow('--trails');
});
