import { expect, test } from 'vitest';
import type { CaptureRecord } from '@/core/records/record';
import { totalUsd } from '@/core/runs/estimate';
import { getCapture } from '@/services/captures/get-capture';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { prepareProposal } from '@/services/proposals/prepare-proposal';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { addSkills } from '@/services/skills/add-skills';
import { listSkills } from '@/services/skills/list-skills';
import { useTestDatabase } from '@/testing/database';
import { calling } from '@/testing/scripted-reply';
import { storedIds } from '@/testing/stored-captures';
import { lookupVisit, ORDERS_SKILL } from '@/testing/visits';
import { edits, useWorkshop } from '@/testing/workshop';
import { estimateFix, proposeFix } from './fix-source';
import { proposeFromCaptures } from './propose-from-captures';
import { proposeFromRun } from './propose-from-run';

useTestDatabase();
const workshop = useWorkshop();

const failing = (order: number) => lookupVisit({ order, path: 'order', result: 'HTTP 404\nUse /orders' });

/** The same order, asked for in other words, by an agent that happened on the right path. */
const lucky = (order: number): CaptureRecord[] =>
  JSON.parse(
    JSON.stringify(lookupVisit({ order, day: 2 }))
      .replaceAll('What is', 'Tell me')
      .replaceAll('"call_', '"other_'),
  );

async function suggestFix(records: CaptureRecord[], inLibrary?: string, run?: string) {
  const place = workshop.open({ 'orders/SKILL.md': inLibrary ?? '' }, 'orders/SKILL.md', '');
  const { actor } = place;
  if (inLibrary) await addSkills(actor, [place.file]);
  workshop.proposer = () => edits(['/order/', '/orders/']);
  workshop.agent = ({ messages }) => {
    const [skill, result] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
    if (skill === undefined) return calling('read_skill', { name: 'orders' });
    const order = /\d+/.exec(messages.find(({ role }) => role === 'user')?.content ?? '')?.[0];
    return result ?? calling('http_request', { url: `${/https:.*\//.exec(skill)?.[0]}${order}` });
  };
  await storedIds(actor, records);
  const [group] = await listFailureGroups(actor);
  const model = 'simulated/simulated-medium';
  const { id } = await (run
    ? proposeFromRun(actor, { run }, model)
    : proposeFromCaptures(actor, group?.id ?? '', { model }));
  await prepareProposal(actor, id);
  expect(await listFailureGroups(actor)).toEqual([group]);
  return { ...place, proposal: await getProposal(actor, id) };
}

test('captures alone give a tested fix, where some of them hold the calls that it leads to', async () => {
  const { actor, proposal } = await suggestFix([21, 22].flatMap((order) => [...failing(order), ...lucky(order)]));
  expect(proposal).toMatchObject({
    skill: 'orders',
    status: 'pending',
    held_out: false,
    flags: [],
    effect: { prompts: 4, candidate: { score: 100 } },
  });
  expect(proposal.diff).toContain('+Call GET https://shop.example/orders/');
  expect(await listSkills(actor)).toMatchObject([{ name: 'orders', version: 1, seen_in_traffic: true }]);
  expect(await approveProposal(actor, proposal.id)).toMatchObject({ approved_version: 2, written_path: null });
});

test("an edit that leads to calls which were never recorded is untested, and says which; the library's skill is the one edited", async () => {
  const { actor, proposal, read } = await suggestFix([...failing(31), ...failing(32)], `${ORDERS_SKILL}Be kind.\n`);
  expect(proposal).toMatchObject({ status: 'pending', held_out: false, effect: null, comparison: null });
  expect(proposal.flags[0]).toEqual({
    kind: 'untested',
    message: expect.stringContaining(
      '2 calls that none of the captures has a result for, such as http_request https://shop.example/orders/3',
    ),
  });
  await approveProposal(actor, proposal.id);
  expect(read()).toBe(`${ORDERS_SKILL.replace('/order/', '/orders/')}Be kind.\n`);
});

test('a failure that the current skill no longer has asks no proposer', async () => {
  const { proposal } = await suggestFix([...failing(41), ...lucky(41)], ORDERS_SKILL.replace('/order/', '/orders/'));
  expect(proposal).toMatchObject({ status: 'failed', reason: expect.stringContaining('did not happen again') });
  expect(workshop.proposer_requests).toEqual([]);
});

test('an imported run is fixed from its captures', async () => {
  const trial = (calls: CaptureRecord[], prompt: string): CaptureRecord => ({ run: 'nightly', prompt, calls });
  const records = [trial(failing(51), 'failing'), trial(lucky(51), 'lucky')];
  const { actor, proposal } = await suggestFix(records, undefined, 'nightly');
  expect(proposal).toMatchObject({ skill: 'orders', status: 'pending' });
  expect(proposal.diff).toContain('+Call GET https://shop.example/orders/');
  await expect(proposeFromRun(actor, { run: 'nightly', skill: 'refunds' })).rejects.toThrow(
    'the skill "refunds" in use',
  );
});

test('a capture gives a fix that includes it, however old it is, or says why it cannot', async () => {
  const { actor } = workshop.open({}, '', '');
  const old = await storedIds(actor, failing(60));
  const later = Array.from({ length: 9 }, (_, at) =>
    lookupVisit({ order: 61 + at, day: 3, path: 'order', result: 'HTTP 404\nUse /orders' }),
  );
  await storedIds(actor, later.flat());
  const captures = await Promise.all(old.map((id) => getCapture(actor, id)));
  const model = 'simulated/simulated-medium';
  const request = { capture: captures.find(({ failure }) => failure)?.id, model };
  expect(totalUsd((await estimateFix(actor, request)).parts)).toBeGreaterThan(0);
  const { run_id } = await proposeFix(actor, request);
  expect((await loadSpec(await requireRunRow(actor, run_id))).benchmark.prompts[0]?.text).toContain('60');
  const passing = { capture: captures.find(({ failure }) => !failure)?.id, model };
  await expect(estimateFix(actor, passing)).rejects.toThrow('did not fail');
});
