import { describe, expect, it } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listAlerts } from '@/services/alerts/list-alerts';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { compareRuns } from '@/services/comparisons/compare-runs';
import { listStandings } from '@/services/history/list-standings';
import { acceptRun, pinBaseline } from '@/services/history/pin-baseline';
import { listRuns } from '@/services/runs/list-runs';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds } from '@/testing/stored-captures';

useTestDatabase();
const ws = useBenchmarkWorkspace();

const regression = async () => (await listStandings(ws.actor)).find(({ judged }) => judged)?.regression?.run_id;
async function openAlerts() {
  await raiseAlerts(LOCAL_ACTOR);
  return (await listAlerts(ws.actor, {})).items.length;
}

async function breakSkill() {
  ws.provider.script = followsSkill;
  ws.write({ skills: SKILLS, prompts: questions(3) });
  const good = await ws.run();
  ws.writeSkill('Botch Question 1. Botch Question 2. Botch Question 3.');
  return { good, broken: await ws.run({ confirm: false }) };
}

describe('a regression', () => {
  it('stands through further runs, with one alert, until the skill is back at its level', async () => {
    const { good, broken } = await breakSkill();
    const again = await ws.run({ confirm: false });
    expect(again).toMatchObject({ baseline_id: good.id, verdict: 'regressed' });
    expect([await regression(), await openAlerts()]).toEqual([again.id, 1]);

    // Neither a run against the broken one nor a half repair that proves nothing ends it.
    expect(await ws.run({ against: broken.id })).toMatchObject({ verdict: 'unchanged' });
    ws.writeSkill('Botch Question 1.');
    expect(await ws.run({ confirm: false })).toMatchObject({ baseline_id: good.id, verdict: 'inconclusive' });
    expect([await regression(), await openAlerts()]).toEqual([again.id, 1]);

    ws.writeSkill('Be short.');
    const fixed = await ws.run();
    expect([fixed.verdict, await regression(), await openAlerts()]).toEqual(['unchanged', undefined, 0]);
    expect((await ws.run()).baseline_id).toBe(fixed.id);
  });

  it('is found by the next run of the same skill, if its flips were left unconfirmed', async () => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(3) });
    const good = await ws.run();
    ws.writeSkill('Botch Question 1.');
    expect(await ws.run({ confirm: false })).toMatchObject({ verdict: 'inconclusive' });
    expect(await ws.run()).toMatchObject({ baseline_id: good.id, verdict: 'regressed' });
  });

  it.each([false, true])('ends when a member accepts the new level (pinned: %s)', async (pinned) => {
    const { good, broken } = await breakSkill();
    if (pinned) await pinBaseline(ws.actor, good.id);
    expect([await regression(), await openAlerts()]).toEqual([broken.id, 1]);
    const viewer = { ...ws.actor, roles: { [ws.actor.team]: 'viewer' as const } };
    await expect(acceptRun(viewer, broken.id)).rejects.toMatchObject({ code: 'forbidden' });
    await acceptRun(ws.actor, broken.id);
    expect([await regression(), await openAlerts()]).toEqual([undefined, 0]);
    expect(await ws.run()).toMatchObject({ baseline_id: broken.id, verdict: 'unchanged' });
  });

  it('stands among imported runs that nobody has looked at', async () => {
    for (const [day, passed] of [true, false, false, false].entries()) {
      const line = {
        run: `r${day}`,
        timestamp: `2026-03-0${day + 1}T00:00:00Z`,
        assertions: [{ type: 'check', passed }],
      };
      await storedIds(
        ws.actor,
        Array.from({ length: 9 }, (_, index) => chatRecord({ ...line, prompt: `p${index}` })),
      );
    }
    const standing = await regression();
    const { items } = await listRuns(ws.actor);
    expect(items[0]).toMatchObject({ name: 'r3', id: standing, baseline_id: items[3]?.id });
  });
});

it('raises one alert for a further model that regresses alone, until that model is back', async () => {
  ws.provider.script = (asked) =>
    asked.model === 'weak' && asked.results[0]?.includes('short') ? 'Botched.' : followsSkill(asked);
  ws.write({ models: ['mock/weak'], skills: SKILLS, prompts: questions(1) });
  await ws.run();
  ws.writeSkill('Be short.');
  expect([(await ws.run()).verdict, await openAlerts()]).toEqual(['unchanged', 1]);
  await ws.run();
  expect(await openAlerts()).toBe(1);
  ws.writeSkill('Be brief again.');
  await ws.run();
  expect(await openAlerts()).toBe(0);
});

it('takes a baseline without skills for neither a regression nor other assertions', async () => {
  ws.provider.script = followsSkill;
  const common_asserts = [{ type: 'tool_called', tool: 'read_skill' }];
  ws.write({ skills: SKILLS, prompts: questions(3), common_asserts, baselines: ['no_skills'] });
  const main = await ws.run();
  const [without] = (await listRuns(ws.actor)).items;
  const { differences } = await compareRuns(ws.actor, { baseline: without?.id ?? '', candidate: main.id });
  expect(differences.map(({ kind }) => kind)).not.toContain('assertions');
  expect([without?.verdict, await openAlerts()]).toEqual(['regressed', 0]);
});
