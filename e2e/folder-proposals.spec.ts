import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitFolder, gitIn, skillText } from '@/testing/git-repository';
import { openPlantedFault, type PlantedFault } from '@/testing/planted-faults/planted-fault';
import { calling } from '@/testing/scripted-reply';
import { WORKER } from './faulty-workspace';
import { expect, testWithServer } from './fixtures';
import { expectAccessible, visit } from './page-checks';

const FAULT: PlantedFault = {
  skill: 'greeter',
  faulty_file: 'references/words.md',
  files: {
    'SKILL.md': skillText('greeter', 'Greet as references/words.md says.'),
    'references/words.md': 'French: Hola\n',
  },
  benchmark: {
    prompts: [{ text: 'Welcome the baker in French', asserts: [{ type: 'response_contains', value: 'Bonjour' }] }],
  },
  agent: (_, [, words]) => words ?? calling('read_skill', { name: 'greeter', file: 'references/words.md' }),
};

const edits = [
  { file: 'references/words.md', find: 'Hola', replace: 'Bonjour' },
  { file: 'scripts/wave.sh', find: '', replace: '#!/bin/sh\necho wave\n' },
];

let place: Awaited<ReturnType<typeof openPlantedFault>>;
const test = testWithServer(async () => {
  const reply = { tool_calls: [{ name: 'propose_edits', arguments: { rationale: 'The word is Spanish.', edits } }] };
  place = await openPlantedFault(FAULT, async () => reply);
  commitFolder(place.root);
  return { cwd: place.root, env: place.env };
});
test.afterAll(() => place.close());

test('a fix of several files is read, edited and committed to a branch', async ({ page, server }) => {
  test.slow();
  await server.cli(['run', place.benchmark, '--name', 'before']);
  await visit(page, `/proposals/${(await server.cli(['propose', 'before', '--json'])).json().id}`);
  await expect(page.getByText(/It changes code.*scripts\/wave.sh \(new\)/)).toBeVisible();
  await expect(page.getByText('Script', { exact: true })).toBeVisible();

  await page.getByRole('link', { name: 'Edit and test' }).click();
  await expect(page.getByLabel('references/words.md', { exact: true })).toHaveValue('French: Bonjour\n');
  await page.getByRole('button', { name: 'New file' }).click();
  await page.getByLabel('Path of the new file').fill('references/tone.md');
  await page.keyboard.press('Enter');
  await page.getByLabel('references/tone.md', { exact: true }).fill('Be warm.\n');
  await page.getByRole('combobox', { name: 'File' }).selectOption('scripts/wave.sh');
  await page.getByLabel('scripts/wave.sh', { exact: true }).fill('#!/bin/sh\necho bow\n');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Test this text' }).click();

  await page.getByRole('button', { name: 'Approve' }).click(WORKER);
  await expect(page.getByRole('list', { name: 'Files' }).getByRole('listitem')).toHaveCount(3);
  await page.getByRole('button', { name: 'Commit to a new branch' }).click();
  await page.getByRole('textbox', { name: 'Branch' }).fill('main');
  await page.getByRole('button', { name: 'Approve and commit' }).click();
  await expect(page.getByText('The repository has a "main" already')).toBeVisible();
  await page.getByRole('textbox', { name: 'Branch' }).fill('fix-french');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Approve and commit' }).click();
  await expect(page.getByText(/It was committed to the branch fix-french/)).toBeVisible();

  expect(gitIn(place.root)('show', 'fix-french:greeter/scripts/wave.sh')).toContain('echo bow');
  expect(readFileSync(join(place.root, 'greeter/references/words.md'), 'utf8')).toContain('Hola');
  expect(existsSync(join(place.root, 'greeter/scripts'))).toBe(false);
});
