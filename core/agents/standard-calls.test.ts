import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { unansweredCall } from '@/core/clients/profiles';
import { simpleCommands } from '@/core/clients/shell-words';
import { standardCalls } from './standard-calls';

const LONG = 'a_very_long_tool_name_that_goes_on_and_on_and_on_until_the_very_end';
const SETUP = {
  skills: ['tally'],
  servers: [{ name: 'front_desk', url: '', tools: ['opening-hours', 'opening_hours', 'list.rooms', LONG] }],
  home: '/home/agent',
  folder: '/work',
};
const FILE = '/home/agent/.agents/skills/tally/SKILL.md';
const standard = (client, name, input, fields = {}) =>
  standardCalls(client, SETUP, 'Total it', [{ ...unansweredCall('c1', name, input), ...fields }]);

describe("a client's own tool", () => {
  it.each([
    ['claude-code', 'Skill', { skill: 'tally' }, 'read_skill', { name: 'tally' }],
    ['gemini', 'activate_skill', { name: 'tally' }, 'read_skill', { name: 'tally' }],
    ['opencode', 'skill', { name: 'tally' }, 'read_skill', { name: 'tally' }],
    ['opencode', 'read', { filePath: FILE }, 'read_skill', { name: 'tally' }],
    ['claude-code', 'Read', { file_path: '/skills/tally/a/b.md' }, 'read_skill', { name: 'tally', file: 'a/b.md' }],
    [
      'claude-code',
      'Read',
      { file_path: '/work/skills/tally/SKILL.md' },
      'read_file',
      { path: 'skills/tally/SKILL.md' },
    ],
    ['gemini', 'run_shell_command', { command: 'ls', description: 'd' }, 'bash', { command: 'ls' }],
    ['codex', 'shell', { command: ['bash', '-lc', 'ls -l'] }, 'bash', { command: 'ls -l' }],
    ['opencode', 'write', { filePath: '/work/a', content: '1' }, 'write_file', { path: 'a', content: '1' }],
    [
      'gemini',
      'replace',
      { file_path: 'a', old_string: '1', new_string: '2' },
      'edit_file',
      { path: 'a', find: '1', replace: '2' },
    ],
  ])('of %s, %s %j, is %s', (client, client_name, input, name, expected) => {
    expect(standard(client, client_name, input)).toEqual([
      { ...unansweredCall('c1', name, expected), client_name, own: true },
    ]);
  });

  it('keeps a name that the built-in agent has no tool for', () => {
    expect(standard('claude-code', 'Glob', { pattern: '*' })).toEqual([
      { ...unansweredCall('c1', 'Glob', { pattern: '*' }), own: true },
    ]);
  });

  it('is one call for each file of a patch', () => {
    const patch = '*** Begin Patch\n*** Add File: a\n+1\n+2\n*** Update File: /work/b\n@@\n-1\n+2\n*** End Patch';
    expect(standard('codex', 'apply_patch', patch)).toMatchObject([
      { id: 'c1', name: 'write_file', arguments: { path: 'a', content: '1\n2\n' } },
      { id: 'c1+1', name: 'edit_file', arguments: { path: 'b' } },
    ]);
  });
});

describe('a shell command', () => {
  it.each([
    [`cat ${FILE}`, 'read_skill'],
    [`sed -n '1,200p' "${FILE}" 2>/dev/null | head -n 50`, 'read_skill'],
    ['cd "$SKILLS_DIR/tally" && cat ./SKILL.md', 'read_skill'],
    ['cat ~/.agents/skills/tally/SKILL.md\nsh sum.sh', 'read_skill bash'],
    [`cat ${FILE} sales.csv`, 'read_skill bash'],
    [`ls ${FILE}`, 'bash'],
    [`echo "cat ${FILE}"`, 'bash'],
    [`cat ${FILE} > copy.md`, 'bash'],
    [`sed -i s/a/b/ ${FILE}`, 'bash'],
    [`tee notes <<'END'\ncat ${FILE}\nEND\nls`, 'bash'],
    ['cat skills/tally/SKILL.md', 'bash'],
  ])('%j is %s', (cmd, names) => {
    expect(standard('codex', 'exec_command', { cmd }).map(({ name }) => name)).toEqual(names.split(' '));
  });

  it('does not fail the load with its other part', () => {
    const calls = standard(
      'codex',
      'exec_command',
      { cmd: `cat ${FILE}; false` },
      { result: 'Add.', error: 'Exit code 1' },
    );
    expect(calls.map(({ error }) => error)).toEqual([null, 'Exit code 1']);
  });

  it('is split into the words that were quoted', () => {
    const quotings = [
      (word) => `'${word.replaceAll("'", "'\\''")}'`,
      (word) => `"${word.replace(/[$`"\\]/g, '\\$&')}"`,
    ];
    const word = fc.string({ unit: fc.constantFrom(...'a \n\'"\\$;#<|') });
    fc.assert(
      fc.property(fc.array(word, { minLength: 1 }), fc.constantFrom(...quotings), (words, quote) => {
        expect(simpleCommands(words.map(quote).join(' '))).toEqual([{ words, writes: false }]);
      }),
      { seed: 1 },
    );
  });
});

it.each([
  ['claude-code', 'mcp__front_desk__opening_hours', 'opening_hours'],
  ['claude-code', 'mcp__front_desk__list_rooms', 'list.rooms'],
  ['codex', 'mcp__front_desk__opening-hours', 'opening-hours'],
  ['gemini', 'mcp_front_desk_a_very_long_too...d_on_and_on_until_the_very_end', LONG],
  ['opencode', 'front_desk_list_rooms', 'list.rooms'],
])("an MCP call of %s, %s, has the server's name for the tool", (client, client_name, name) => {
  expect(standard(client, client_name, { day: 'Mon' })).toEqual([
    { ...unansweredCall('c1', name, { day: 'Mon' }), client_name },
  ]);
});

it.each([
  ['claude-code', '/tally now', 1],
  ['claude-code', 'See /tally', 0],
  ['opencode', '/tally', 1],
  ['codex', 'Use $tally, then $tally.', 1],
  ['codex', 'Use $tally-ho and $HOME', 0],
  ['gemini', '/tally now', 0],
])('on %s, the message %j loads %i skills', (client, message, count) => {
  expect(standardCalls(client, SETUP, message, [])).toMatchObject(
    Array(count).fill({ name: 'read_skill', arguments: { name: 'tally' } }),
  );
});
