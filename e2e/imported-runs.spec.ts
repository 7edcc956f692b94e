import { assistant, user } from '@/testing/chat-records';
import { tempFolder } from '@/testing/temp-folder';
import { expect, testWithServer } from './fixtures';
import { visit } from './page-checks';

const test = testWithServer();

test('imported runs have a history, and a prompt that flips with nothing changed is flaky', async ({
  page,
  server,
}) => {
  const lines = [true, false].map((passed, day) =>
    JSON.stringify({
      project: 'elsewhere',
      run: `night-${day + 1}`,
      prompt: '<b>a</b>',
      timestamp: `2026-08-0${day + 1}T10:00:00Z`,
      model: 'gpt-5-mini',
      messages: [user('Stock?'), assistant(`Night ${day}`)],
      assertions: [{ type: 'response_contains', passed }],
    }),
  );
  await server.cli(['import', tempFolder({ 'runs.jsonl': lines.join('\n') })]);
  const { headline } = (await server.cli(['compare', 'night-1', 'night-2', '--json'])).json();
  await visit(page, '/benchmarks');
  await page.getByRole('link', { name: 'elsewhere' }).click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(headline);
  await expect(page.getByRole('button', { name: 'Flaky 1' })).toBeVisible();
  await expect(page.getByRole('rowheader')).toContainText('<b>a</b>');
  await expect(page.getByRole('button', { name: 'Run elsewhere' })).toHaveCount(0);
});

test('the pages of a large benchmark hold only the prompts that they show', async ({ page, server }) => {
  const lines = ['large-1', 'large-2'].flatMap((run, day) =>
    Array.from({ length: 400 }, (_, number) =>
      JSON.stringify({
        project: 'large',
        run,
        prompt: `p${number}`,
        timestamp: `2026-09-0${day + 1}T09:00:00Z`,
        messages: [user(`Riddle ${number}?`), assistant('Fine.')],
        assertions: [{ type: 'response_contains', passed: day === 0 }],
      }),
    ),
  );
  await server.cli(['import', tempFolder({ 'runs.jsonl': lines.join('\n') })]);
  const { baseline, candidate } = (await server.cli(['compare', 'large-1', 'large-2', '--json'])).json();
  for (const path of [
    `/runs/${candidate.id}`,
    `/benchmarks/${candidate.benchmark_id}`,
    `/compare?baseline=${baseline.id}&candidate=${candidate.id}`,
  ]) {
    const shown = new Set((await (await page.request.get(path)).text()).match(/Riddle \d+\?/g));
    expect(shown.size, path).toBeGreaterThan(0);
    expect(shown.size, path).toBeLessThanOrEqual(50);
  }
});
