import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeDeletion } from '@/core/erasure/wording';
import { pg } from '@/db/client';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { proposeFromCaptures } from '@/services/proposals/from-captures/propose-from-captures';
import { getProposal } from '@/services/proposals/get-proposal';
import { prepareProposal } from '@/services/proposals/prepare-proposal';
import { getRun } from '@/services/runs/get-run';
import { listSkills } from '@/services/skills/list-skills';
import { useTestDatabase } from '@/testing/database';
import { newMarker } from '@/testing/marked-traffic';
import { calling } from '@/testing/scripted-reply';
import { storedIds } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { lookupVisit } from '@/testing/visits';
import { edits, useWorkshop } from '@/testing/workshop';
import { deleteCaptures } from './delete-captures';
import { expireContent } from './expire-content';
import { setRetention } from './retention';

useTestDatabase();
const workshop = useWorkshop();

/** A tested proposal for a failure group, whose user's question and tool error hold the marker. */
async function proposalQuoting(marker: string, inSkill = '') {
  const { actor } = workshop.open({ 'orders/SKILL.md': '' }, 'orders/SKILL.md', '');
  workshop.proposer = () => edits(['/order/', '/orders/']);
  workshop.agent = ({ messages, tools }) =>
    tools && calling('http_request', { url: `${/(?<=GET )https:.*\//.exec(messages[1]?.content ?? '')?.[0]}21` });
  const failing = JSON.stringify(
    lookupVisit({ order: 21, path: 'order', result: `HTTP 404\nNot for ${marker}. Use /orders` }),
  );
  const lucky = JSON.stringify(lookupVisit({ order: 21, day: 2 })).replaceAll('"call_', '"other_');
  const marked = JSON.parse(failing.replaceAll('What is', marker)).map((record: object) => ({
    ...record,
    user: 'ada',
  }));
  const all = JSON.stringify([...marked, ...JSON.parse(lucky).map((record: object) => ({ ...record, user: 'grace' }))]);
  await storedIds(actor, JSON.parse(all.replaceAll('Call GET', `${inSkill}Call GET`)));
  const [group] = await listFailureGroups(actor);
  const { id } = await proposeFromCaptures(actor, group?.id ?? '', {
    model: 'simulated/simulated-medium',
    trials: 1,
    confirm: false,
  });
  await prepareProposal(actor, id);
  expect(await tablesHolding(marker)).toEqual(expect.arrayContaining(['proposals', 'runs', 'trials']));
  return getProposal(actor, id);
}

test('a benchmark made of captures, its trials and its proposal lose what they copied', async () => {
  const marker = newMarker();
  const { id, team, run_id, status, diff } = await proposalQuoting(marker);
  expect(status).toBe('pending');
  expect(await setRetention(LOCAL_ACTOR, { team, days: 36_500 })).toMatchObject({ proposals: 0 });
  expect(await setRetention(LOCAL_ACTOR, { team, days: 1 })).toMatchObject({ proposals: 1 });
  const deletion = await deleteCaptures(LOCAL_ACTOR, { kind: 'user', target: 'ada', team, confirm: true });
  expect(describeDeletion(deletion)).toContain('That discarded 1 open proposal made from this content.');
  expect(await tablesHolding(marker)).toEqual([]);
  expect(await getProposal(LOCAL_ACTOR, id)).toMatchObject({ status: 'discarded', diff, evidence: [] });
  expect(await getRun(LOCAL_ACTOR, run_id)).toMatchObject({
    status: 'complete',
    prompts: [{ text: '' }, { text: '' }],
  });
});

test("a skill's text that came from captures goes with them, also from the proposal that edited it", async () => {
  const marker = newMarker();
  const { id, team, run_id } = await proposalQuoting(newMarker(), marker);
  expect(await tablesHolding(marker)).toContain('skill_files');
  for (const target of ['ada', 'grace'])
    await deleteCaptures(LOCAL_ACTOR, { kind: 'user', target, team, confirm: true });
  expect(await tablesHolding(marker)).toEqual([]);
  expect(await getProposal(LOCAL_ACTOR, id)).toMatchObject({ status: 'discarded', diff: '', edits: [] });
  expect(await getRun(LOCAL_ACTOR, run_id)).toMatchObject({ status: 'complete' });
  expect(await listSkills(LOCAL_ACTOR, { team })).toEqual([]);
});

test("a proposal keeps its figures, and loses its quotes, when its trials' content expires", async () => {
  const marker = newMarker();
  const before = await proposalQuoting(marker);
  const { id, team } = before;
  await pg()`update runs set source_ids = null where team = ${team}`;
  await pg()`update captures set timestamp = timestamp - interval '9 days' where team = ${team}`;
  await setRetention(LOCAL_ACTOR, { team, days: 7, confirm: true });
  await expireContent(LOCAL_ACTOR, team);
  const after = await getProposal(LOCAL_ACTOR, id);
  expect(JSON.stringify(before)).toContain(`Not for ${marker}`);
  expect(JSON.stringify(after)).not.toMatch(new RegExp(`Not for ${marker}|${marker} `));
  expect(after).toMatchObject({
    status: 'pending',
    effect: { verdict: before.effect?.verdict, candidate: before.effect?.candidate },
  });
});
