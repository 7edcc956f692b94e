import { expect, it } from 'vitest';
import { calledSkills, handedSkills } from './skill-calls';

it.each([
  ['cat ~/.agents/skills/tally/SKILL.md', true],
  ["sed -n '1,220p' /u/.codex/superpowers/skills/tally/SKILL.md", true],
  ['cat /u/.codex/plugins/cache/kit/0.1.0/skills/tally/SKILL.md', true],
  [String.raw`Get-Content C:\Users\u\.codex\skills\tally\SKILL.md`, true],
  ['cat $CODEX_HOME/skills/tally/SKILL.md', true],
  ['cat .agents/skills/tally/SKILL.md', true],
  ['nl -ba /u/.agents/skills/tally/SKILL.md', true],
  ['nl -ba .agents/skills/tally/SKILL.md', false],
  ["sed -n '221,400p' ~/.agents/skills/tally/SKILL.md", false],
  ['cat skills/tally/SKILL.md', false],
  ['cat /u/.codex/worktrees/a1/skills/tally/SKILL.md', false],
  ['git diff .agents/skills/tally/SKILL.md', false],
])('%s is a load: %s', (cmd, isLoad) => {
  const found = calledSkills([{ name: 'exec_command', arguments: { cmd, workdir: '/work/shop' } }]);
  expect(found.map(({ skill }) => skill)).toEqual(isLoad ? ['tally'] : []);
});

it('takes a script that printed the skill, and failed later, for a load', () => {
  const call = {
    name: 'shell',
    arguments: { command: 'cat ~/.agents/skills/tally/SKILL.md && rg x' },
    error: 'Exit code 1',
  };
  const results = ['---\nname: tally\n---\nAdd.', 'cat: No such file'];
  expect(results.map((result) => calledSkills([{ ...call, result }])[0].failed)).toEqual([false, true]);
});

it('tells a typed skill from one that a tool launched, and names each as it was asked for', () => {
  const text = (words) => ({ type: 'text', text: words });
  const result = (words) => ({ type: 'tool_result', text: words });
  const handed = text('Base directory for this skill: /s/folder\n\nAdd.');
  const command = text('<command-message>kit:tally</command-message>\n<command-name>/kit:tally</command-name>');
  const read = (...parts) => handedSkills([{ role: 'user', parts }]).map(({ skill, typed }) => [skill, typed]);
  expect(read(result("The user doesn't want to proceed"), command, handed)).toEqual([['tally', true]]);
  expect(read(result('Launching skill: kit:sum'), handed)).toEqual([['sum', false]]);
  expect(read(command, text('A command that is no skill.'))).toEqual([]);
});
