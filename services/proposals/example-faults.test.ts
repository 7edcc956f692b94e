import { expect, test } from 'vitest';
import { totalUsd } from '@/core/runs/estimate';
import { FAULTS } from '@/demo/story/faults';
import { HISTORY } from '@/demo/story/history';
import type { Variant } from '@/demo/story/variant';
import { loadSpec } from '@/services/runs/run-rows';
import { useTestDatabase } from '@/testing/database';
import { edits, useWorkshop } from '@/testing/workshop';
import { approveProposal } from './decide-proposal';
import { estimateFix } from './from-captures/fix-source';
import { propose } from './propose';

useTestDatabase();
const workshop = useWorkshop();

test.each(Object.entries(FAULTS))('%s is fixed from training prompts, and wins on the test split', async (_, fault) => {
  const place = workshop.openExample(fault);
  const run = await place.run();
  const estimate = totalUsd((await estimateFix(place.actor, { run: run.id })).parts) ?? 0;
  const proposal = await propose(place.actor, { run: run.id });
  // The estimate cannot know which calls will be replayed, nor that an edit will make trials cheaper.
  expect((proposal.spent_usd ?? 0) / estimate).toSatisfy((share) => share > 0.2 && share < 1.5);
  expect(proposal).toMatchObject({ skill: fault.skill, status: 'pending', held_out: true, reason: null, flags: [] });
  expect(['improved', 'acceptable']).toContain(proposal.comparison?.verdict);

  const prompts = (await loadSpec(run)).benchmark.prompts;
  const tested = prompts.filter(({ split }) => split === 'test').map(({ id }) => id);
  expect(proposal.comparison?.prompts.map(({ id }) => id).sort()).toEqual(tested.sort());
  const sent = JSON.stringify(workshop.proposer_requests);
  const seen = prompts.filter(({ text }) => sent.includes(text));
  expect(new Set(seen.map(({ split }) => split))).toEqual(new Set(['train']));

  await approveProposal(place.actor, proposal.id);
  expect(await place.run()).toMatchObject({
    passed: true,
    skills: expect.arrayContaining([expect.objectContaining({ version: 2 })]),
  });
});

test('with nothing failing, the same results for fewer tokens win', async () => {
  const place = workshop.openExample(HISTORY[1] as Variant);
  const proposal = await propose(place.actor, { run: (await place.run()).id });
  expect(proposal).toMatchObject({
    status: 'pending',
    objective: 'tokens',
    held_out: true,
    comparison: { score_delta: 0 },
  });
  expect(proposal.comparison?.token_delta_pct).toBeLessThan(-10);
});

test('an unrelated edit is discarded before any held-out prompt is run', async () => {
  const place = workshop.openExample(FAULTS.no_retry);
  const run = await place.run();
  workshop.proposer = () => edits(['', '- Be accurate and thorough.']);
  workshop.agent_requests = [];
  const proposal = await propose(place.actor, { run: run.id });
  expect(proposal).toMatchObject({ status: 'discarded', held_out: false, effect: { stage: 'screening' } });
  expect(proposal.reason).toMatch(/passes no more assertions/);
  const withEdit = workshop.agent_requests.filter((request) => JSON.stringify(request).includes('and thorough'));
  const asked = new Set(withEdit.map(({ messages }) => messages[1]?.content));
  expect(asked).toEqual(new Set(proposal.evidence.map(({ prompt_text }) => prompt_text)));
});
