import { expect, test } from 'vitest';
import { storeCaptures } from '@/services/captures/store-captures';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { listSignalGroups } from '@/services/failures/list-signal-groups';
import { approveProposal } from '@/services/proposals/decide-proposal';
import { proposeFromCaptures } from '@/services/proposals/from-captures/propose-from-captures';
import { getProposal } from '@/services/proposals/get-proposal';
import { prepareProposal } from '@/services/proposals/prepare-proposal';
import { runReview } from '@/services/review/start-review';
import { listSkillRuns } from '@/services/runs/list-skill-runs';
import { useTestDatabase } from '@/testing/database';
import { edits, useWorkshop } from '@/testing/workshop';
import { sampleSessions } from './sample-sessions';

useTestDatabase();
const workshop = useWorkshop();

test('the correction that recurs in the sample sessions reaches a fix that the simulated model reacts to', async () => {
  const { actor } = workshop.open({}, '', '');
  const { team } = actor;
  const store = (now, seed) =>
    storeCaptures(
      actor,
      sampleSessions(now, seed).map((record) => ({ ...record, team })),
    );
  await store(Date.now());
  await runReview(actor, { team, model: 'simulated/simulated-small' });
  async function fix(id, options) {
    const made = await proposeFromCaptures(actor, id, options);
    await prepareProposal(actor, made.id);
    return getProposal(actor, made.id);
  }
  const correction = (await listSignalGroups(actor)).corrections.find(({ skill }) => skill === 'open-pr');

  const proposal = await fix(correction.id);
  expect(proposal).toMatchObject({ status: 'pending', held_out: true, source: { kind: 'correction' } });
  expect(proposal.effect.verdict).toBe('improved');
  expect(proposal.diff).toContain('+2. Run `gh pr create --base develop --fill`');
  const counts = proposal.effect.moments.map(({ failing, baseline, candidate }) => [
    failing,
    baseline.passed,
    candidate.passed,
  ]);
  expect(counts).toEqual([...Array(6).fill([true, 0, 3]), ...Array(3).fill([false, 3, 3])]);
  for (const { step } of proposal.source.moments.slice(0, 6)) expect(step).toContain('--base main');
  for (const { step } of proposal.source.moments.slice(6)) expect(step).not.toContain('--base main');
  expect(await listSkillRuns(actor, { team, name: 'open-pr' })).toEqual([]);

  const few = { moments: 1, trials: 1 };
  workshop.proposer = () => edits(['--base main', '--base trunk']);
  expect((await fix(correction.id, few)).status).toBe('discarded');
  // The sessions have fixed this one by themselves.
  const seeding = (await listFailureGroups(actor)).find(({ skill }) => skill === 'seed-database');
  expect((await fix(seeding.id, few)).reason).toContain('did not happen again');

  const { recurrence } = (await approveProposal(actor, proposal.id)).source;
  expect(recurrence).toMatchObject({
    state: 'too_early',
    before: { met: correction.sessions },
    after: { sessions: 0 },
  });
}, 240_000);
