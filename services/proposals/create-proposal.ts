import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { SkillgaugeError } from '@/core/errors';
import { label, runRef, spendingCap } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { parseInput } from '@/core/parse-input';
import { isFailing } from '@/core/proposals/choose-evidence';
import { OBJECTIVES, type Objective } from '@/core/proposals/proposal';
import { idsOf, splitPrompts, trialsOn } from '@/core/proposals/splits';
import { likeliestSkill, type TrialActivity } from '@/core/proposals/trial-activity';
import { isActive, type RunSkill } from '@/core/runs/run';
import { db } from '@/db/client';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { assertRepeatable } from '@/services/runs/create-run';
import { getRunWithTrials } from '@/services/runs/get-run';
import { loadActivity } from '@/services/runs/load-trial-records';
import { loadSpec, type RunRow, requireRunRow } from '@/services/runs/run-rows';
import { currentVersion } from './checkout';
import { baseColumns } from './proposal-rows';
import { proposerOf } from './steps/ask-proposer';

export const proposalRequestSchema = z.strictObject({
  run: runRef,
  skill: label.optional().describe('By default, the one that the failures point to'),
  objective: z.enum(OBJECTIVES).optional().describe('By default score, or tokens if nothing fails'),
  max_cost_usd: spendingCap.optional().describe("For all its calls; by default, the benchmark's"),
});

export type ProposalRequest = z.input<typeof proposalRequestSchema>;

function assertFitToLearnFrom({ name, status, purpose, skills }: RunRow): void {
  if (purpose === 'candidate' || purpose === 'confirmation') {
    throw new SkillgaugeError('invalid', `"${name}" is a ${purpose} run. Name a run of the whole benchmark.`);
  }
  if (skills.length === 0)
    throw new SkillgaugeError('invalid', `The run "${name}" used no skill, so there is none to fix.`);
  if (status === 'complete') return;
  const remedy = isActive(status) ? 'Wait for it to finish.' : 'Resume it, or run the benchmark again.';
  throw new SkillgaugeError(
    'conflict',
    `The run "${name}" is ${status}, so no fix can be tested against it. ${remedy}`,
  );
}

function chooseSkill(run: RunRow, wanted: string | undefined, activity: TrialActivity[]): RunSkill {
  const names = run.skills.map(({ name }) => name);
  const name = wanted ?? likeliestSkill(names, activity);
  const skill = run.skills.find((candidate) => candidate.name === name);
  if (skill) return skill;
  throw new SkillgaugeError('not_found', `The run "${run.name}" has no skill "${name}". It has: ${names.join(', ')}.`);
}

export async function insertProposal(actor: Actor, values: typeof proposals.$inferInsert): Promise<ProposalRow> {
  await assertRepeatable(actor, values.run_id);
  const [row] = await db().insert(proposals).values(values).returning();
  return row as ProposalRow;
}

/** What a proposal from a run would work on. It throws if there can be none. */
export async function planProposal(
  actor: Actor,
  request: z.output<typeof proposalRequestSchema>,
): Promise<{ run: RunRow; benchmark: Benchmark; skill: RunSkill; objective: Objective }> {
  const { trials, run: listing } = await getRunWithTrials(actor, request.run);
  const run = await requireRunRow(actor, listing.id, 'change');
  const { benchmark } = await loadSpec(run);
  assertFitToLearnFrom(run);

  const training = trialsOn(idsOf(splitPrompts(benchmark.prompts).train), trials);
  const skill = chooseSkill(run, request.skill, await loadActivity(training));
  return { run, benchmark, skill, objective: request.objective ?? (training.some(isFailing) ? 'score' : 'tokens') };
}

/** Stores a proposal that is yet to be written. Nothing is called or enqueued. */
export async function createProposal(
  actor: Actor,
  input: ProposalRequest,
  proposerModel?: string,
): Promise<ProposalRow> {
  const request = parseInput(proposalRequestSchema, input);
  const { run, benchmark, skill, objective } = await planProposal(actor, request);
  // An edit of a version that is no longer current would be stale before it was paid for.
  const base = await currentVersion(actor, { team: run.team, skill: skill.name, run_id: run.id });
  return insertProposal(actor, {
    ...baseColumns(base),
    run_id: run.id,
    origin: 'model',
    objective,
    model: storableLabel(benchmark.model),
    proposer_model: storableLabel(proposerModel ?? proposerOf(benchmark)),
    max_cost_usd: request.max_cost_usd ?? benchmark.max_cost_usd,
    created_by: actor.name,
  });
}
