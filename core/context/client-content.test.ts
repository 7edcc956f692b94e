import { expect, it } from 'vitest';
import { isClientText, resultSource } from './client-content';

it.each([
  ['cd /work/shop && CI=1 timeout 60 npm run test:unit -- -v | tail -n 900', 'command', 'npm run test:unit'],
  ['git diff main...HEAD', 'command', 'git diff'],
  ['/usr/bin/gh pr view 12 --json body', 'command', 'gh pr view'],
  ['rg refund src', 'command', 'rg'],
  ["sed -n '1,900p' /home/a/shop/src/orders.py", 'file', 'src/orders.py'],
])('puts the output of %s down to a %s', (command, kind, name) => {
  expect(resultSource({ name: 'Bash', arguments: { command } }, true)).toEqual({ kind, name });
  expect(resultSource({ name: 'exec_command', arguments: { cmd: command } }, true)).toEqual({ kind, name });
});

it("names the team's own tools, and none of a client's", () => {
  expect(resultSource({ name: 'Read', arguments: { file_path: 'C:\\shop\\src\\a.cs' } }, true)?.name).toBe('src/a.cs');
  expect(resultSource({ name: 'TaskOutput' }, true)).toBeNull();
  expect(resultSource({ name: 'mcp__shop__orders' }, true)).toEqual({ kind: 'tool', name: 'mcp__shop__orders' });
  expect(resultSource({ name: 'orders' }, false)).toEqual({ kind: 'tool', name: 'orders' });
});

it.each([
  ['<system-reminder>Your todo list is empty.</system-reminder>', true],
  ['<environment_context>/work</environment_context>', true],
  ['<system-reminder>Contents of /work/CLAUDE.md: be brief</system-reminder>', false],
  ['# AGENTS.md instructions for /work', false],
  ['Fix the build', false],
])('tells whether the client wrote %s', (text, expected) => expect(isClientText(text)).toBe(expected));
