import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { chatRecord } from '@/testing/chat-records';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { storedIds } from '@/testing/stored-captures';

const database = useTestDatabase();
const cli = (...args: string[]) => runCli(args, { env: { DATABASE_URL: database.url } });

test('it lists what is worth fixing, and with --all the routine failures too', async () => {
  const failing = (output: string) =>
    chatRecord({
      team: 'shop',
      tool_calls: [{ name: 'Bash', arguments: { command: 'go test' }, result: `Exit code 1\n${output}` }],
    });
  await storedIds(LOCAL_ACTOR, [failing('zsh: command not found: go'), failing('--- FAIL: TestSum (0s)')]);
  const [text, all, wrong] = await Promise.all([
    cli('failures', '--team', 'shop'),
    cli('failures', '--team', 'shop', '--all', '--json'),
    cli('failures', '--sort', 'colour'),
  ]);
  expect(text.stdout).toContain('command not found: go');
  expect(text.stdout).not.toContain('TestSum');
  expect(
    all
      .json()
      .items.map(({ routine }) => routine)
      .sort(),
  ).toEqual([false, true]);
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('sessions') });
});

describeCorpus("a real team's session", () => {
  test("names the reason for which a skill's script kept failing, under that skill", async () => {
    await cli('import', corpusPath('sessions', 'claude-code', '5ad9eef5.jsonl'), '--team', 'real');
    const { items } = (await cli('failures', '--team', 'real', '--skill', 'test-repo', '--json')).json();
    expect(items[0]).toMatchObject({ skill: 'test-repo', captures: 3, error: expect.stringContaining('.gitignore') });
  });
});
