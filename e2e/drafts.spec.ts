import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { skillText } from '@/testing/git-repository';
import { type MockProvider, startMockProvider } from '@/testing/mock-provider';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

let provider: MockProvider;
const test = testWithServer(async () => {
  provider = await startMockProvider();
  const settings = {
    model: 'mock/small',
    providers: { mock: { base_url: provider.url } },
    prices: { small: { input: 10, output: 10 }, large: { input: 20, output: 20 } },
  };
  const guide = skillText('guide', 'Be brief.', 'How to answer.');
  return { cwd: tempFolder({ 'skillgauge.yaml': JSON.stringify(settings), 'guide/SKILL.md': guide }) };
});
test.afterAll(() => provider.close());

test('a skill without tests gets them from its page, and then says what it adds on each model', async ({
  page,
  server,
}) => {
  let answer = (): void => {};
  const allowed = new Promise<void>((resolve) => {
    answer = resolve;
  });
  const asserts = [{ type: 'response_contains', value: 'fine' }];
  const tasks = [1, 2, 3].map((number) => ({ id: `q${number}`, text: `Question ${number}`, asserts }));
  provider.script = async ({ prompt, system, results }) => {
    if (prompt.includes('<untrusted_skill>')) {
      await allowed;
      return calling('write_tests', { tasks, requests: [{ text: 'Guide <b>me</b>', should_load: true }] });
    }
    if (!system.includes('guide') || prompt === 'Question 3') return 'I have no idea.';
    return results.length === 0 ? calling('read_skill', { name: 'guide' }) : 'Fine.';
  };
  await visit(page, '/skills/guide');
  const [gains, tests] = ['Compared with no skill', 'Tests'].map((name) =>
    page.getByRole('region', { name, exact: true }),
  );
  await expect(gains).toContainText('What v1 adds is not known yet');
  await tests.getByRole('button', { name: 'Draft tests' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Estimated cost: about $');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Start the draft' }).click();
  await expect(tests).toContainText('The model is writing tests');

  await page.reload();
  answer();
  await expect(tests).toContainText('Kept 3 tasks and 1 request. 1 fails with the skill.');
  await expect(tests.getByRole('link', { name: 'Guide <b>me</b>' })).toBeVisible();
  expect(existsSync(join(server.workspace, 'guide/benchmark.yaml'))).toBe(true);
  await expect(gains.getByRole('listitem', { name: 'builtin on mock/small' })).toContainText('+66.7 points');
  await expectAccessible(page);

  await gains.getByRole('button', { name: 'Measure again' }).click();
  await dialog.getByLabel('Model').fill('mock/large');
  await expect(dialog.getByLabel('Spending cap')).not.toHaveValue('');
  await dialog.getByRole('button', { name: 'Start both runs' }).click();
  // Two of the three tasks load the skill, which takes one more call of 1,000 tokens.
  await expect(gains.getByRole('listitem', { name: 'builtin on mock/large' })).toContainText('+667 tokens a trial');
});
