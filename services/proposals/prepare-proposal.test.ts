import { expect, test, vi } from 'vitest';
import { RunStop } from '@/core/runs/run-stop';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { listRuns } from '@/services/runs/list-runs';
import { listSkills } from '@/services/skills/list-skills';
import { useTestDatabase } from '@/testing/database';
import { openTiny, TINY_FIX, TINY_SKILL } from '@/testing/tiny-benchmark';
import { useWorkshop } from '@/testing/workshop';
import { createProposal } from './create-proposal';
import { cancelProposal } from './decide-proposal';
import { getProposal } from './get-proposal';
import { listProposals } from './list-proposals';
import { prepareProposal } from './prepare-proposal';
import { propose } from './propose';
import { queuedProposals } from './queue-proposal';

vi.mock('@/services/tasks/queue/enqueue');

useTestDatabase();
const workshop = useWorkshop();

test('a good edit on a tiny benchmark is pending, not held out, and changes nothing yet', async () => {
  const place = openTiny(workshop);
  const run = await place.run();
  const proposal = await propose(place.actor, { run: run.name });
  expect(proposal).toMatchObject({
    skill: 'greeter',
    base_version: 1,
    status: 'pending',
    held_out: false,
    flags: [],
    diff: expect.stringContaining('-Greet in English.\n+Greet in the language asked for.'),
    comparison: { verdict: 'improved' },
    effect: { baseline: { prompts_passed: 1 }, candidate: { prompts_passed: 3, score: 100 } },
  });
  expect(place.read()).toBe(TINY_SKILL);
  expect(await listSkills(place.actor, {})).toMatchObject([{ version: 1 }]);
  expect((await listRuns(place.actor, {})).items.map(({ id }) => id)).toEqual([run.id]);

  // The edit is to the skill's body, so the call that loads it is replayed, but not in the trials that confirm the fix.
  const { items: tests } = await listRuns(place.actor, { purpose: 'candidate' });
  const replayed = tests.toReversed().map(({ replayed_calls, trials }) => replayed_calls / trials);
  expect(replayed).toEqual([1, 1, 0, 0, 0, 0, 0, 0]);

  const { total } = await getCosts(place.actor, {});
  expect(proposal.spent_usd).toBeCloseTo((total.cost_usd ?? 0) - (run.cost_usd ?? 0), 9);
  expect(proposal.spent_tokens).toBe((total.input_tokens ?? 0) + (total.output_tokens ?? 0) - (run.total_tokens ?? 0));
});

test('one cap covers the proposer and the trials, and is passed by no more than a call', async () => {
  const place = openTiny(workshop);
  const proposal = await propose(place.actor, { run: (await place.run()).id, max_cost_usd: 0.015 });
  expect(proposal).toMatchObject({ status: 'failed', reason: expect.stringMatching(/cap of \$0.01/) });
  expect(proposal.spent_usd).toBeGreaterThanOrEqual(0.015);
  expect(proposal.spent_usd).toBeLessThan(0.018);
});

test.each(['proposer', 'agent'] as const)(
  'if the %s is down it fails, and is not held against the edit',
  async (role) => {
    const place = openTiny(workshop);
    const run = await place.run();
    workshop[role] = () => ({ status: 503 });
    expect(await propose(place.actor, { run: run.id })).toMatchObject({
      status: 'failed',
      stage: null,
      reason: expect.any(String),
    });
  },
);

test('after an interruption it goes on without paying the proposer again', async () => {
  const place = openTiny(workshop);
  const { id } = await createProposal(place.actor, { run: (await place.run()).id });
  const stopper = new AbortController();
  await prepareProposal(place.actor, id, {
    signal: stopper.signal,
    onStage: (stage) => stage === 'validating' && stopper.abort(new RunStop('interrupted', 'Stopped.')),
  });
  expect(await getProposal(place.actor, id)).toMatchObject({ status: 'preparing', stage: 'queued' });
  await Promise.all([prepareProposal(place.actor, id), prepareProposal(place.actor, id)]);
  expect((await getProposal(place.actor, id)).status).toBe('pending');
  expect(workshop.proposer_requests).toHaveLength(1);
});

test('a cancel from elsewhere stops a call that is under way', async () => {
  const place = openTiny(workshop);
  const { id } = await createProposal(place.actor, { run: (await place.run()).id });
  workshop.proposer = () => cancelProposal(place.actor, id).then(() => new Promise(() => TINY_FIX));
  await prepareProposal(place.actor, id);
  expect(await getProposal(place.actor, id)).toMatchObject({ status: 'failed', cancelled: true });
  expect((await listProposals(place.actor, { status: 'failed', cancelled: 'false' })).items).toEqual([]);
  expect((await listProposals(place.actor, { cancelled: 'true' })).items).toMatchObject([{ id }]);
});

test('it names what it cannot work from', async () => {
  const place = openTiny(workshop);
  const run = await place.run();
  await expect(propose(place.actor, { run: run.id, skill: 'other' })).rejects.toThrow(
    /no skill "other". It has: greeter/,
  );
  workshop.agent = () => ({ status: 503 });
  await expect(propose(place.actor, { run: (await place.run()).id })).rejects.toThrow(/is incomplete/);
  expect((await listProposals(place.actor)).items).toEqual([]);
});

test('the list is filtered and paged', async () => {
  const place = openTiny(workshop);
  const run = await place.run();
  const ids = [];
  for (let count = 0; count < 3; count++) ids.unshift((await createProposal(place.actor, { run: run.id })).id);
  await cancelProposal(place.actor, ids[1] as string);
  const first = await listProposals(place.actor, { status: 'preparing,pending', limit: 1 });
  const second = await listProposals(place.actor, { status: 'preparing,pending', limit: 1, cursor: first.next_cursor });
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual([ids[0], ids[2]]);
  expect(second.next_cursor).toBeNull();
  await expect(listProposals(place.actor, { status: 'open' })).rejects.toThrow(/status/);
});

test('one whose job was lost is offered again, unlike one that a command made or that is under way', async () => {
  const place = openTiny(workshop);
  const request = { run: (await place.run()).id };
  const [lost, held] = await Promise.all([1, 2, 3].map(() => createProposal(place.actor, request)));
  await pg()`update proposals set for_workers = true, heartbeat_at = now() - interval '1 hour' where id in (${lost.id}, ${held.id})`;
  await pg()`update proposals set executor = gen_random_uuid(), heartbeat_at = now() where id = ${held.id}`;
  expect(await queuedProposals()).toEqual([{ proposal_id: lost.id }]);
});

test('it says so when every failing prompt is held out', async () => {
  const prompt = (text, value, split) => ({ text, split, asserts: [{ type: 'response_contains', value }] });
  const prompts = [
    prompt('Welcome the plumber', 'Cheers', 'train'),
    prompt('Welcome him in French', 'Bonjour', 'test'),
  ];
  const place = openTiny(workshop, { prompts });
  expect(await propose(place.actor, { run: (await place.run()).id })).toMatchObject({
    status: 'discarded',
    reason: expect.stringContaining('Every failing prompt is held out'),
  });
});
