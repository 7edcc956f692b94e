import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tokenCounter } from '@/core/count-tokens';
import { checkTexts } from '@/core/proposals/check-candidate';
import { diffSkills } from '@/core/skills/diff-skills';
import { lintSkill } from '@/core/skills/lint/lint-skill';
import { snapshotOf } from '@/core/skills/snapshot';
import { workspaceBenchmarks } from '@/services/benchmarks/workspace-listing';
import { benchmarkScope, readSubject } from '@/services/routing/benchmark-scope';
import { libraryScope } from '@/services/routing/library-scope';
import { planRuns } from '@/services/runs/plan-runs';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { diffSkillVersions } from './diff-versions';
import { getSkill } from './get-skill';
import { getSkillVersion } from './get-version';
import { recordSkillVersion } from './record-version';

useTestDatabase();
const KEY = 'sk-proj-Zq81LmW4xT7vB2nK9dHs5RfY';
const PEM = `-----BEGIN PRIVATE KEY-----\n${`${'MIIEvQ1'.repeat(9)}\n`.repeat(3)}-----END PRIVATE KEY-----`;
const skill = (body, script = 'true') =>
  snapshotOf([
    { path: 'SKILL.md', content: Buffer.from(skillText('shop', body, `Sells with ${KEY}.`)) },
    { path: 'scripts/run.sh', content: Buffer.from(script) },
  ]);

test("a skill's listing and diff are masked, and what is run, restored or applied is not", async () => {
  const actor = teamActor();
  await recordSkillVersion(actor, skill('Sell.'));
  const next = skill(`Send ${KEY}.`, `KEY=${KEY}`);
  const { id } = await recordSkillVersion(actor, next);
  const { patch, ...diff } = await diffSkillVersions(actor, { name: 'shop' });
  expect(diff.files).toHaveLength(2);
  expect(JSON.stringify([diff, await getSkill(actor, 'shop')])).not.toContain('LmW4');
  expect(patch).toContain(`+Send ${KEY}.`);
  expect(await getSkillVersion(actor, id)).toMatchObject({ text: next.text, description: `Sells with ${KEY}.` });
});

test('a diff tells that a secret changed', () => {
  const diff = diffSkills(skill(`Send ${KEY}`), skill(`Send ${KEY}2`));
  expect(diff).toMatchObject({ added: 1, removed: 1 });
  expect(JSON.stringify(diff)).not.toContain('LmW4');
});

test('lint names each secret by its line, and repeats none', async () => {
  const findings = lintSkill(skill(`${PEM}\n[a](${KEY})\n\${SHOP_KEY}`, `\nKEY=${KEY}`), null, await tokenCounter());
  expect(findings.filter(({ rule }) => rule === 'secret')).toMatchObject([
    { line: 1, message: expect.stringContaining('scripts/run.sh:2') },
    { line: 3 },
    { line: 5 },
    { line: 10 },
  ]);
  expect(JSON.stringify(findings)).not.toContain('LmW4');
});

test('an edit may not write the mask in place of a secret', () => {
  const base = snapshotOf(
    [{ path: 'SKILL.md', content: Buffer.from(skillText('shop', `Send ${KEY}.`)), executable: false }],
    'shop',
  );
  const edit = (body: string) => checkTexts(base, new Map([['SKILL.md', skillText('shop', body)]]), [], []);
  expect(edit('Always send [REDACTED].')).toEqual({ refusal: expect.stringContaining('[REDACTED]') });
  expect(edit(`Always send ${KEY}.`)).toMatchObject({ text: expect.stringContaining('Always') });
});

test("a benchmark's keys are masked in its listing and in routing, and a run warns of them", async () => {
  const workspace = tempFolder({
    'shop/SKILL.md': skill(`Send ${KEY}.`).text,
    'benchmark.yaml': `model: gpt-5.1\ndescription: Uses ${KEY}\nskills: [{ path: shop }]\nprompts:\n  - text: Sell with ${KEY}\n`,
  });
  process.env.SKILLGAUGE_WORKSPACE = workspace;
  const actor = teamActor();
  const file = join(workspace, 'benchmark.yaml');
  const subject = await readSubject(actor, actor.team, file);
  await recordSkillVersion(actor, subject.skills[0]);
  const scopes = [await benchmarkScope(actor, actor.team, subject, []), await libraryScope(actor, actor.team)];
  expect(scopes).toMatchObject(Array(2).fill({ probes: [{ text: 'Sell with [REDACTED]' }] }));
  expect(JSON.stringify([scopes, [...(await workspaceBenchmarks())]])).not.toContain('LmW4');
  expect(subject.benchmark.prompts[0].text).toContain(KEY);
  const { warnings } = await planRuns(actor, { file, for_workers: true });
  expect(warnings).toEqual([expect.stringMatching(/benchmark\.yaml:2.*secret/)]);
});
