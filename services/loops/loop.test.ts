import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { FAULTS } from '@/demo/story/faults';
import type { Variant } from '@/demo/story/variant';
import { getCosts } from '@/services/costs/get-costs';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { listProposals } from '@/services/proposals/list-proposals';
import { retestProposal } from '@/services/proposals/revise-proposal';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { useTestDatabase } from '@/testing/database';
import { teamActor } from '@/testing/stored-captures';
import { agentThat, openTiny, TINY_FIX, TINY_SKILL } from '@/testing/tiny-benchmark';
import { edits, useWorkshop } from '@/testing/workshop';
import { createLoop, type LoopOptions } from './create-loop';
import { executeLoop } from './execute-loop';
import { getLoop } from './get-loop';
import { openLoop } from './open-loop';
import { cancelLoop } from './queue-loop';

useTestDatabase();
const workshop = useWorkshop();

type Place = ReturnType<typeof workshop.open>;

async function loop({ actor, root }: Place, options: LoopOptions = {}, file = 'benchmark.yaml') {
  const { id } = await openLoop(actor, join(root, file), options);
  await executeLoop(actor, id);
  return getLoop(actor, id);
}

/** Not one of the planted faults, and known to this test alone: a path that the API has since renamed. */
const SIXTH_FAULT: Variant = {
  skill: 'parcel-tracking',
  note: 'Calls a path that does not exist.',
  changes: [{ find: /\/shipments\//g, replace: '/shipment-status/' }],
};

test.each(Object.entries({ ...FAULTS, renamed_path: SIXTH_FAULT }))(
  '%s ends in one proposal that wins on the test split',
  async (_, fault) => {
    const place = workshop.openExample(fault);
    const before = place.read();
    const { proposal, stop_reason, run_id, spent_usd } = await loop(
      place,
      { target: 80 },
      `skills/${fault.skill}/benchmark.yaml`,
    );
    expect(stop_reason).toBe('target');
    expect(proposal).toMatchObject({
      skill: fault.skill,
      status: 'pending',
      held_out: true,
      flags: [],
      effect: { stage: 'testing' },
    });
    expect(['improved', 'acceptable']).toContain(proposal?.comparison?.verdict);
    expect(place.read()).toBe(before);
    expect((await listProposals(place.actor)).items).toHaveLength(1);
    expect(spent_usd).toBeCloseTo((await getCosts(place.actor, {})).total.cost_usd ?? 0, 9);

    const prompts = (await loadSpec(await requireRunRow(place.actor, run_id))).benchmark.prompts;
    const sent = JSON.stringify(workshop.proposer_requests);
    expect(prompts.filter(({ text, split }) => split !== 'train' && sent.includes(text))).toEqual([]);
  },
);

const LANGUAGES = ['French', 'German'];
const SPLITS = ['train', 'train', 'validation', 'test'];

/** Two faults, each of which takes an edit of its own. */
function openTwoFaults(settings: object = {}) {
  const prompts = LANGUAGES.flatMap((language) =>
    SPLITS.map((split, index) => ({
      text: `Welcome ${split} guest ${index} in ${language}`,
      split,
      asserts: [{ type: 'response_contains', value: 'as asked' }],
    })),
  );
  const place = openTiny(workshop, { prompts, ...settings });
  workshop.agent = agentThat((skill, prompt) =>
    skill.includes(`Know ${prompt.split(' ').at(-1)}`) ? 'Done as asked' : 'Hello',
  );
  const replies = [edits(['', 'Know French.']), edits(['', 'Be brief.']), edits(['', 'Know German.'])];
  workshop.proposer = () => replies[workshop.proposer_requests.length - 1] ?? edits();
  return place;
}

test('rounds build on each other, learn from what was discarded, and meet the test prompts only at the end', async () => {
  const place = openTwoFaults();
  let askedBeforeLastEdit = '';
  const { proposer } = workshop;
  workshop.proposer = (request) => {
    askedBeforeLastEdit = JSON.stringify(
      workshop.agent_requests.filter((each) => JSON.stringify(each).includes('Know')),
    );
    return proposer?.(request) ?? 500;
  };
  const { history, proposal, ...result } = await loop(place);
  expect(result).toMatchObject({ stop_reason: 'target', rounds: 3, start: { score: 0 }, best: { score: 100 } });
  expect(history.map(({ status }) => status)).toEqual(['kept', 'discarded', 'kept']);
  expect(askedBeforeLastEdit).not.toContain('test guest');
  expect(workshop.proposer_requests[2]?.messages[1]?.content).toMatch(
    /Replace: Be brief\.[\s\S]*Round 1: It is in the skill now/,
  );
  expect(proposal).toMatchObject({
    held_out: true,
    base_version: 1,
    effect: { prompts: 2, baseline: { score: 0 }, candidate: { score: 100 } },
  });
  await approveProposal(place.actor, proposal?.id ?? '');
  expect(place.read()).toBe(`${TINY_SKILL}Know French.\nKnow German.\n`);
});

test('the round limit ends it with the best so far', async () => {
  expect(await loop(openTwoFaults(), { max_rounds: 2 })).toMatchObject({
    stop_reason: 'rounds',
    rounds: 2,
    proposal: { status: 'pending', effect: { candidate: { score: 50 } } },
  });
});

test('a useless proposer makes a plateau, and its repeats are not run again', async () => {
  const place = openTiny(workshop);
  workshop.proposer = () => edits(['', 'Be brief.']);
  const { history, ...result } = await loop(place);
  expect(result).toMatchObject({ stop_reason: 'plateau', rounds: 3, proposal: null });
  expect(history.map(({ point }) => point !== null)).toEqual([true, false, false]);
});

test('a score that meets the target already asks no proposer', async () => {
  expect(await loop(openTiny(workshop), { target: 30 })).toMatchObject({
    stop_reason: 'target',
    rounds: 0,
    proposal: null,
  });
  expect(workshop.proposer_requests).toEqual([]);
});

test('of several candidates in a round, the best is kept', async () => {
  const place = openTwoFaults();
  const replies = [edits(['', 'Know French.']), edits(['', 'Know French. Know German.'])];
  workshop.proposer = () => replies.shift() ?? { status: 500 };
  const { history, rounds } = await loop(place, { candidates: 2 });
  expect([rounds, ...history.map(({ status }) => status)]).toEqual([1, 'outdone', 'kept']);
});

test('any budget is passed by no more than the calls in flight, and an edit that was kept is still proposed', async () => {
  const { spent_usd: whole } = await loop(openTwoFaults({ concurrency: 2 }));
  const calls = workshop.agent_requests.length;
  const proposed = [];
  for (const share of [0.02, 0.3, 0.7]) {
    workshop.proposer_requests = [];
    const place = openTwoFaults({ concurrency: 2 });
    const max_cost_usd = (whole ?? 0) * share;
    const { stop_reason, spent_usd, proposal } = await loop(place, { max_cost_usd });
    expect(stop_reason).toBe('budget');
    expect(spent_usd).toBeCloseTo((await getCosts(place.actor, {})).total.cost_usd ?? 0, 9);
    expect(spent_usd).toBeLessThan(max_cost_usd + (6 * (whole ?? 0)) / calls);
    proposed.push(proposal?.status);
  }
  expect([proposed[0], proposed[2]]).toEqual([undefined, 'pending']);
});

test('a cancel keeps what was proved, says that it was never scored on the test split, and makes no more calls', async () => {
  const place = openTwoFaults();
  const { id } = await createLoop(place.actor, join(place.root, 'benchmark.yaml'), {}, false);
  let callsAtCancel = 0;
  workshop.proposer = async () => {
    if (workshop.proposer_requests.length === 1) return edits(['', 'Know French.']);
    await cancelLoop(place.actor, id);
    callsAtCancel = workshop.agent_requests.length;
    return edits(['', 'Know German.']);
  };
  await executeLoop(place.actor, id);
  expect(await getLoop(place.actor, id)).toMatchObject({
    status: 'finished',
    stop_reason: 'cancelled',
    proposal: {
      status: 'pending',
      held_out: false,
      flags: [{ kind: 'not_scored_on_test' }],
      effect: { stage: 'validating' },
    },
  });
  expect(workshop.agent_requests).toHaveLength(callsAtCancel);
  // Had it been the budget that cut it short, a further test would need a new one.
  const [cut] = await pg()`update proposals set max_cost_usd = spent_usd where team = ${place.actor.team} returning id`;
  await expect(retestProposal(place.actor, cut.id)).rejects.toThrow('ran out');
  await expect(getLoop(teamActor(), id)).rejects.toMatchObject({ code: 'not_found' });
});

test('after an outage the same request takes the loop up, unless the skill has changed', async () => {
  const place = openTiny(workshop);
  workshop.proposer = () => ({ status: 400 });
  const failed = await loop(place);
  expect(failed).toMatchObject({ status: 'failed', stop_reason: null, message: expect.stringContaining('proposer') });
  workshop.proposer = () => TINY_FIX;
  place.write(`${TINY_SKILL}Smile.\n`);
  expect((await loop(place)).id).not.toBe(failed.id);
  place.write(TINY_SKILL);
  expect(await loop(place)).toMatchObject({ id: failed.id, stop_reason: 'target', proposal: { held_out: false } });
});
