import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '@/adapters/package-files';
import { runDraft } from '@/services/drafts/start-draft';
import { useTestDatabase } from '@/testing/database';
import { useWorkshop } from '@/testing/workshop';

useTestDatabase();
const workshop = useWorkshop();

it.each(['product-catalogue', 'returns-desk'])('drafts tests for %s that need the skill', async (skill) => {
  const { root, actor } = workshop.open({}, '', '');
  cpSync(packagePath('skills', skill), join(root, skill), { recursive: true });
  const { tests, ...draft } = await runDraft(actor, { skill, model: 'simulated/simulated-medium' });
  expect(draft).toMatchObject({ status: 'complete', simulated: true, file: `${skill}/benchmark-2.yaml` });
  expect(new Set(tests.map(({ kind }) => kind)).size).toBe(3);
  expect(tests.filter(({ outcome }) => outcome !== 'passes')).toEqual([]);
});
