import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { sum } from '@/core/arithmetic';
import { getCosts } from '@/services/costs/get-costs';
import { corpusPath, describeCorpus } from '@/testing/corpus';
import { useTestDatabase } from '@/testing/database';
import { importPaths } from '@/testing/imports';
import { teamActor } from '@/testing/stored-captures';
import { getSkillUsage } from './get-usage';
import { findSkillVersion } from './get-version';
import { getVersionUse } from './get-version-use';
import { listSkills } from './list-skills';
import { recoverSkills } from './recover-skills';

useTestDatabase();

async function imported(folder) {
  const actor = teamActor();
  await importPaths(actor, [corpusPath('sessions', folder)]);
  await recoverSkills(actor);
  const usage = (await getSkillUsage(actor)).filter(({ loaded }) => loaded);
  const versions = Object.fromEntries((await listSkills(actor)).map(({ name, version }) => [name, version]));
  return { actor, usage, versions, loads: Object.fromEntries(usage.map(({ name, loaded }) => [name, loaded.loads])) };
}

describeCorpus("a real team's skills", () => {
  it('has the loads that were counted in the logs of Claude Code, and the text of each', async () => {
    const expected = JSON.parse(readFileSync(corpusPath('sessions', 'expected.json'), 'utf8'));
    const { actor, usage, versions, loads } = await imported('claude-code');
    expect(loads).toEqual(expected.loads);
    expect(Object.keys(versions).sort()).toEqual(Object.keys(expected.loads).sort());
    expect(versions).toMatchObject({ ship: 1, 'code-review': 1, changelog: 2 });
    expect((await findSkillVersion(actor, { name: 'test-repo' })).text).not.toMatch(/ARGUMENTS: |Base directory/);

    const { rows } = await getCosts(actor, { group_by: 'skill' });
    for (const { name, loaded } of usage) {
      const { cost_usd } = rows.find(({ skill }) => skill === name);
      expect(loaded.cost_usd).toBeCloseTo(cost_usd, 9);
      const { versions } = await getVersionUse(actor, { name });
      expect(sum(versions.map((use) => use.cost_per_load.value * use.loads))).toBeCloseTo(cost_usd, 9);
      expect(loaded.cost_per_load_usd * loaded.loads).toBeCloseTo(cost_usd, 9);
    }
  });

  it("counts Codex's reads of installed skills, and none of a skill that is being written", async () => {
    const { versions, loads } = await imported('codex');
    expect(loads).toMatchObject({ 'using-superpowers': 3, 'test-driven-development': 3, marvin: 1, search: 1 });
    for (const name of ['code-tour', 'project-overview', 'explain']) expect(loads).not.toHaveProperty(name);
    expect(versions).toMatchObject({ 'using-superpowers': 1, brainstorming: 1 });
    // Only its first 260 lines were ever read.
    expect(versions).not.toHaveProperty('test-driven-development');
  });
});
