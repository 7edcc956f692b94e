import { expect, it } from 'vitest';
import { argumentsLine, commandOf } from './command';
import { recordedToolCall } from './tool-calls';

const read = (rest) =>
  commandOf(recordedToolCall({ name: 'bash', own: true, arguments: { command: 'ls' }, error: false, ...rest }));

it.each([
  [{ result: '(no output)' }, '', 'Exit code 0'],
  [{ result: '\u001B[31mred\u001B[0m\n' }, 'red', 'Exit code 0'],
  [{ result: 'Exit code 2\nNo such file\n', error: 'Exit code 2' }, 'No such file', 'Exit code 2'],
  [{ result: 'Exit code 2\n' }, 'Exit code 2', 'Exit code 0'],
  [{ result: 'half', error: 'Stopped: out of disk.' }, 'half', 'Stopped: out of disk.'],
  [{ result: null }, null, null],
  [{ result: 'Started', arguments: { command: 'serve', run_in_background: true } }, 'Started', null],
  [
    {
      client_name: 'run_shell_command',
      error: 'Exit code 2',
      result: '<untrusted_context>\nOutput: No such file\nExit Code: 2\nProcess Group PGID: 31\n</untrusted_context>',
    },
    'No such file',
    'Exit code 2',
  ],
])('reads the output and the ending of %j', (call, output, ending) => {
  expect(read(call)).toMatchObject({ output, ending });
});

it("takes a connector's tool of the same name for no command", () => {
  expect(read({ own: false })).toBeNull();
});

it.each([
  [{ command: 'git status', description: 'Look' }, 'git status'],
  [{ cmd: 'ls' }, 'ls'],
  [{ file_path: '/home/ana/shop/src/till/total.go' }, '…/src/till/total.go'],
  [{ file_path: 'src/total.go' }, 'src/total.go'],
  [{ order: 13 }, '{"order":13}'],
])('the arguments %j read as %s', (given, line) => {
  expect(argumentsLine(recordedToolCall({ name: 'any', arguments: given }))).toBe(line);
});
