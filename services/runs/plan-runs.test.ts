import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { planRuns } from './plan-runs';

useTestDatabase();

test("a benchmark that gives a second file an existing skill's name is warned of, unless that is a copy", async () => {
  const actor = teamActor();
  const texts = { en: 'Sell.', copy: 'Sell.', fr: 'Vendre.' };
  const files = Object.entries(texts).flatMap(([part, body]) => [
    [`${part}/SKILL.md`, skillText('shop', body)],
    [`${part}.yaml`, `model: gpt-5-mini\nskills: [{ path: ${part}/SKILL.md }]\nprompts: [{ text: Hello }]\n`],
  ]);
  const folder = tempFolder(Object.fromEntries(files));
  const warnings = [];
  for (const part of ['en', 'copy', 'fr', 'fr'])
    warnings.push((await planRuns(actor, { file: join(folder, `${part}.yaml`), for_workers: true })).warnings);
  expect(warnings).toEqual([[], [], [expect.stringMatching(/"shop".*fr.SKILL\.md.*copy.SKILL\.md/)], []]);
});
