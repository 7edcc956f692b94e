import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '@/testing/free-port';
import { runCli } from '@/testing/run-cli';
import { tempFolder } from '@/testing/temp-folder';
import { safeText } from './output';

test('prints help with examples, for the program and for a command', async () => {
  const [program, command] = await Promise.all([runCli([]), runCli(['help', 'serve'])]);
  expect([program.code, command.code]).toEqual([0, 0]);
  expect(program.stdout).toMatch(
    /Get started:\n +start [\s\S]*Run a server:\n +serve +Start the dashboard[\s\S]*Examples:/,
  );
  expect(command.stdout).toMatch(/--proxy-port[\s\S]*Examples:/);
});

test.each([
  [['srve'], 'Did you mean serve?'],
  [['serve', '--port', 'eighty'], 'from 0 to 65535'],
  [['keys', 'create'], '--team'],
  [['keys', 'create', '--team', 'a', '--role', 'boss'], 'ingest, viewer, member, admin'],
  [['keys', 'list', '--workspace', 'nowhere'], 'nowhere is not a folder'],
])('exits with 2 on %j', async (args, message) => {
  const { code, stdout, stderr } = await runCli(args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(message);
});

test('takes --json and --workspace before or after the command, and reports errors as JSON', async () => {
  const workspace = tempFolder({ 'skillgauge.yaml': '\nprovider: {}' });
  const global = ['--json', '--workspace', workspace];
  for (const args of [
    [...global, 'worker'],
    ['worker', ...global],
  ]) {
    expect((await runCli(args)).json()).toEqual({
      error: { code: 'invalid', message: 'skillgauge.yaml:2: provider: unknown key. Did you mean "providers"?' },
    });
  }
});

test('names a DATABASE_URL that does not answer, without its password', async () => {
  const env = { DATABASE_URL: `postgres://me:hunter2@127.0.0.1:${await freePort()}/db` };
  const { code, stderr } = await runCli(['keys', 'list'], { env, home: join(tempFolder(), 'unused') });
  expect(code).toBe(2);
  expect(stderr).toMatch(/DATABASE_URL: .*ECONNREFUSED/);
  expect(stderr).not.toContain('hunter2');
});

test('shows terminal escapes instead of obeying them', () => {
  expect(safeText('a\u001b[2J\u009b\rb\u202e\r\n\té😀')).toBe('a\\u001b[2J\\u009b\\u000db\\u202e\n\té😀');
});
