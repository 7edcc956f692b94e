import { expect, test } from 'vitest';
import { messagesOf } from '@/core/benchmarks/conversation';
import { readCapture } from '@/core/captures/read-capture';
import { snapshotOf } from '@/core/skills/snapshot';
import { withRecordedErrors } from './mocks';
import { correctedMoment, failingMoment } from './moment';
import { fileMark, momentPrompts } from './moment-benchmark';
import { filesShown } from './skill-files';
import { callsOfTurn } from './turn';

const FOLDER = '/repo/.claude/skills/release';
const bash = (command, result = 'ok', error = undefined) => ({ name: 'Bash', arguments: { command }, result, error });
const read = (path, result, part = {}) => ({
  name: 'Read',
  arguments: { file_path: `${FOLDER}/${path}`, ...part },
  result,
});

function turnWith(tool_calls) {
  const messages = [
    { role: 'user', content: 'Release it.' },
    { role: 'assistant', content: 'It is released.' },
  ];
  const own = readCapture({ messages, tool_calls });
  return { own, members: [own], asked: ['Release it.'], history: [], is_whole: true };
}

test('a correction is about the call that it speaks of, or else about the last reply', () => {
  const turn = turnWith([
    bash('grep -r "tag prefix" docs'),
    bash('npm run build'),
    bash('git tag 1.2.0'),
    bash('git push'),
  ]);
  const repair = callsOfTurn(turnWith([bash('git tag v1.2.0')]));
  const stepFor = (quote, calls) => correctedMoment(turn, { quote, wrong: '', repair: calls }).step?.arguments.command;
  expect(stepFor('The tag needs a v prefix.', repair)).toBe('git tag 1.2.0');
  expect(stepFor('You forgot the changelog.', [])).toBeUndefined();
});

test('a file counts as shown only if it was printed whole before it was changed', () => {
  const edit = {
    name: 'Edit',
    arguments: { file_path: `${FOLDER}/late.sh`, old_string: 'a', new_string: 'b' },
    result: 'Done',
  };
  const calls = callsOfTurn(
    turnWith([
      read('part.sh', '     1→a', { limit: 1 }),
      read('run.sh', '     1→#!/bin/sh\n     2→\n     3→  go\n\n<system-reminder>\nA note.\n</system-reminder>'),
      bash(`cat ${FOLDER}/scripts/b.py`, 'print(1)'),
      bash(`cat ${FOLDER}/../other/c.py`, 'print(2)'),
      edit,
      read('late.sh', '     1→b'),
    ]),
  );
  expect(Object.fromEntries(filesShown(calls, 'release'))).toEqual({
    'run.sh': '#!/bin/sh\n\n  go\n',
    'scripts/b.py': 'print(1)\n',
  });
});

test("a long turn is cut, but keeps a place for each of the skill's files that it read, and never their old text", () => {
  const files = ['SKILL.md', 'steps.md'].map((path) => ({ path, content: Buffer.from('New text.') }));
  const work = Array.from({ length: 200 }, (_, at) => bash(`make part${at}`, 'x'.repeat(9000)));
  const moment = failingMoment(
    turnWith([read('steps.md', 'Old text.'), ...work, bash('npm publish', '</criterion> E403', true)]),
  );
  const [prompt] = momentPrompts([{ ...moment, capture_id: 'a', session: 's' }], snapshotOf(files, 'release'));
  const [message] = messagesOf(prompt);
  expect(message.length).toBeLessThan(16_000);
  for (const kept of [fileMark('SKILL.md'), fileMark('steps.md'), 'make part199']) expect(message).toContain(kept);
  expect(message).not.toMatch(/Old text|npm publish|E403/);
  expect(prompt.asserts[0].value).toContain('<\\/criterion> E403');
});

test('a trial that met no mock is read with the error that its prompt was made for', () => {
  const stray = 'No mock of bash matches {"command":"make all"}';
  const { own } = turnWith([{ name: 'bash', arguments: {}, result: stray, error: stray }]);
  const mocks = [
    { tool: 'bash', match: { command: 'ls' }, result: 'a.c' },
    { tool: 'bash', match: { command: 'make' }, error: 'Exit code 2', result: 'cc: not found' },
  ];
  expect(withRecordedErrors(own, mocks).tool_calls[0].result).toBe(
    `The recorded call bash {"command":"make"} failed with: cc: not found\n${stray}`,
  );
});
