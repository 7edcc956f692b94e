import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordedToolCall } from '@/core/captures/tool-calls';
import { causeOfCalls } from './cause';

const bash = (command, output, code = 1) =>
  recordedToolCall({ name: 'Bash', arguments: { command }, result: `Exit code ${code}\n${output}` });
const tool = (name, result) => recordedToolCall({ name, arguments: {}, result, error: true });
const causeOf = (...calls) => causeOfCalls(calls, []);
const LOCK = "fatal: Unable to create '/a/.git/index.lock': File exists.\n\nAnother git process seems to be running";

test.each([
  ['git add .', LOCK, 'lock', 'Unable to create index.lock: File exists'],
  ['go vet', 'zsh:1: command not found: go', 'missing_tool', 'Command not found: go'],
  ['cat a | jq .', '/bin/bash: line 1: jq: command not found', 'missing_tool', 'Command not found: jq'],
  ['npm test', '> vitest\nsh: 1: vitest: not found', 'missing_tool', 'Command not found: vitest'],
  [
    'python a.py',
    'Traceback (most recent call last):\n  File "a.py"\nModuleNotFoundError: No module named \'yaml\'',
    'missing_tool',
    'No module named yaml',
  ],
  ['curl https://a.example', 'curl: (6) Could not resolve host: a.example', 'network', 'Could not resolve host'],
  [
    'go test ./...',
    'a.go:5:2: x@v1: Get "https://p.example": dial tcp: lookup p.example: no such host\nFAIL\tx [setup failed]',
    'network',
    'Could not resolve host',
  ],
  [
    'pytest',
    'E   OperationalError: server at "db", port 5432 failed: Connection refused\nFAILED t.py::test_a',
    'network',
    'Could not connect to port 5432',
  ],
  [
    'go test',
    '--- FAIL: TestA (0.00s)\npanic: listen tcp6 [::1]:0: bind: operation not permitted',
    'permission',
    'Not permitted to listen on a port',
  ],
  [
    'ls && docker ps',
    'a.txt\nCannot connect to the Docker daemon at unix:///d.sock.',
    'environment',
    'Cannot connect to the Docker daemon',
  ],
  [
    'gh pr list',
    'HTTP 401: Bad credentials (https://api.example/graphql)',
    'permission',
    'HTTP 401: Bad credentials (…)',
  ],
  ['gh api x', 'gh: Bad Gateway (HTTP 502)', 'service', 'gh: Bad Gateway (HTTP 502)'],
  ['cat /etc/x', 'cat: /etc/x: Permission denied', 'permission', 'cat: … Permission denied'],
  ['protoc a.proto', 'zsh: exec format error: protoc', 'environment', 'zsh: exec format error: protoc'],
  ['echo `jq . a`; jq . b', 'zsh: command not found: jq', 'missing_tool', 'Command not found: jq'],
  [
    'python3 scripts/fill.py',
    "python3: can't open file '/a/scripts/fill.py': [Errno 2] No such file or directory",
    'command',
    'Cannot find fill.py',
  ],
  [
    '.claude/skills/a/run.sh',
    'zsh: no such file or directory: .claude/skills/a/run.sh',
    'command',
    'Cannot find run.sh',
  ],
  [
    '.claude/skills/a/run.sh',
    'run.sh: line 4: /opt/lint: No such file or directory',
    'skill_script',
    expect.stringContaining('No such file'),
  ],
  ['./deploy', 'Starting\nDEPLOY_TOKEN is not set', 'environment', 'DEPLOY_TOKEN is not set'],
  [
    'make ship',
    'Packing\nError: the stage is frozen\nmake: *** [ship] Error 1',
    'command',
    'Error: the stage is frozen',
  ],
])('%s failing with %j is a fault', (command, output, category, error) => {
  expect(causeOf(bash(command, output))).toMatchObject({ category, error, routine: false });
});

test.each([
  [
    'go test',
    '    a_test.go:9: expected permission denied, got nil\n--- FAIL: TestA (0.1s)\nFAIL',
    'test',
    'Failed test TestA',
  ],
  ['go test', '    a_test.go:9: want connection refused\n--- FAIL: TestB/one (0.1s)', 'test', 'Failed test TestB'],
  [
    'pytest',
    'E   assert 1 == 2\nFAILED t.py::test_sum - assert 1 == 2\n=== 1 failed in 1s ===',
    'test',
    'Failed test test_sum',
  ],
  ['npx jest', 'FAIL a.test.js\n  ● cart › adds\n    Expected: 2', 'test', 'Failed test cart › adds'],
  [
    'npx vitest',
    ' \u001B[31mFAIL\u001B[0m  a.test.ts > adds\nAssertionError: no',
    'test',
    'Failed test a.test.ts > adds',
  ],
  ['cargo test', 'test a::adds ... FAILED\nerror: test failed', 'test', 'Failed test a::adds'],
  ['mvn test', '[ERROR] adds(a.CartTest)  Time elapsed: 0.1 s  <<< FAILURE!', 'test', 'Failed test adds(a.CartTest)'],
  ['./gradlew test', 'CartTest > adds() FAILED\nBUILD FAILED', 'test', 'Failed test CartTest > adds()'],
  ['mise run lint', '[lint:go] a/b.go:3:1: undefined: time\n[lint:go] ERROR task failed', 'code', '… undefined: time'],
  ['tsc', "a.ts(1,2): error TS2304: Cannot find name 'x'.", 'code', expect.stringContaining('Cannot find name')],
  ['cargo build', 'error[E0308]: mismatched types\n --> a.rs:1:1', 'code', expect.stringContaining('mismatched types')],
  ['javac A.java', 'A.java:3: error: cannot find symbol', 'code', '… error: cannot find symbol'],
  ['rg TODO', '', 'no_match', 'rg ended with exit code 1'],
  ['cat a.go; rg x', 'return errors.New("connection refused")', 'no_match', 'rg ended with exit code 1'],
  ['diff a b', '1c1\n< Error: permission denied\n> ok', 'no_match', 'diff ended with exit code 1'],
  ['git rebase main', 'Rebasing (1/2)\rerror: could not apply 2dd8eff', 'conflict', 'Merge conflict'],
  [
    'GOOS=plan9 go test',
    'fork/exec /t/go-build1/b1/a.test: exec format error\nFAIL',
    'slip',
    expect.stringContaining('platform'),
  ],
  ['rg "the `plan` command" docs', 'zsh:1: command not found: plan', 'slip', expect.stringContaining('backticks')],
  ['go run ./cmd/shop list', 'Error: the cart has no owner', 'code', 'Error: the cart has no owner'],
  ['git rebase --abort', 'fatal: No rebase in progress?', 'slip', 'fatal: No rebase in progress?'],
  ['sh .claude/skills/check/all.sh', '--- FAIL: TestA (0.1s)', 'test', 'Failed test TestA'],
  ['gh pr diff --stat', 'unknown flag: --stat\n\nUsage:  gh pr diff', 'slip', 'unknown flag: --stat'],
])('%s failing with %j is routine', (command, output, category, error) => {
  expect(causeOf(bash(command, output))).toMatchObject({ category, error, routine: true });
});

test.each([
  [
    'exec_command',
    { cmd: 'git add .' },
    `Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 128\nOutput:\n${LOCK}`,
  ],
  ['shell', { command: ['bash', '-lc', 'git add .'] }, JSON.stringify({ output: LOCK, metadata: { exit_code: 128 } })],
  [
    'run_shell_command',
    { command: 'git add .' },
    `<untrusted_context>\nOutput: ${LOCK}\nExit Code: 128\n</untrusted_context>`,
  ],
  ['bash', { command: 'git add .' }, LOCK],
])("the output of %s is read without its client's frame", (name, given, result) => {
  expect(causeOf(recordedToolCall({ name, arguments: given, result }))?.example).toBe(LOCK.split('\n')[0]);
});

test("a skill's script that fails is named by its reason, under that skill", () => {
  const output =
    'The following paths are ignored by one of your .gitignore files:\n.cache\nhint: Use -f\n==> Setting up';
  expect(causeOf(bash('A=1 bash .claude/skills/setup/run.sh go', output))).toMatchObject({
    category: 'skill_script',
    skill: 'setup',
    error: 'The following paths are ignored by one of your .gitignore files: .cache',
    routine: false,
  });
  expect(causeOf(bash('grep x .claude/skills/setup/run.sh', ''))).toMatchObject({ skill: null, routine: true });
});

test("a client's own tool slips, but an MCP server's error is never routine", () => {
  expect(causeOf(tool('Read', 'File does not exist.'))?.routine).toBe(true);
  expect(causeOf(tool('Read', "EACCES: permission denied, open '/a'"))?.routine).toBe(false);
  expect(causeOf(tool('mcp__files__read', 'File does not exist.'))?.routine).toBe(false);
});

test.each([
  ['Bash', 'Permission for this action was denied by the Claude Code auto mode classifier. Reason: it posts.', true],
  ['Bash', 'Permission to use Bash with command git push has been denied.', false],
  ['Bash', 'Working directory "/a" was deleted; shell cwd recovered to "/".', true],
  ['WebFetch', 'Request failed with status code 403', true],
  ['mcp__web__fetch', 'Request failed with status code 403', false],
  ['EnterWorktree', '<tool_use_error>Already in a worktree</tool_use_error>', true],
  ['Skill', '<tool_use_error>Unknown skill: ship</tool_use_error>', false],
])('%s answering %j is routine: %s', (name, result, routine) => {
  expect(causeOf(tool(name, result))?.routine).toBe(routine);
});

test("Codex's reason for not starting a command is found behind a long command", () => {
  const cmd = `rm -rf ${'build/part '.repeat(60)}`;
  const result = `exec_command failed for \`${cmd}\`: CreateProcess { message: "Rejected(\\"\`${cmd}\` rejected: blocked by policy\\")" }`;
  expect(causeOf(recordedToolCall({ name: 'exec_command', arguments: { cmd }, result }))).toMatchObject({
    category: 'permission',
    example: 'rejected: blocked by policy',
  });
});

test('of several failed calls, the one worth reading is the cause', () => {
  const cancelled = tool('mcp__a__b', '<tool_use_error>Sibling tool call errored</tool_use_error>');
  expect(causeOf(cancelled)?.category).toBe('cancelled');
  expect(causeOf(cancelled, bash('rg x', ''))?.category).toBe('no_match');
  expect(causeOf(cancelled, bash('rg x', ''), bash('git add .', LOCK))?.category).toBe('lock');
});

test('an edit that misses is one cause, whatever its text', () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      const result = `<tool_use_error>String to replace not found in file.\nString: ${text}</tool_use_error>`;
      return causeOf(tool('Edit', result))?.error === 'String to replace not found';
    }),
    { seed: 1 },
  );
});

test('any output has a cause', () => {
  fc.assert(
    fc.property(fc.string(), fc.string({ unit: 'binary' }), (command, output) =>
      Boolean(causeOf(bash(command, output))?.example),
    ),
    { seed: 1 },
  );
});
