import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { spendingCap } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { withDescription } from '@/core/routing/with-description';
import type { Estimate } from '@/core/runs/estimate';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { withSkillText } from '@/core/skills/snapshot';
import { storableText } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { runs } from '@/db/schema/runs';
import { authorize } from '@/services/authorize';
import { newestCompleteRun } from '@/services/runs/find-baseline';
import { hasSkills } from '@/services/runs/run-rows';
import { parseTeamInput } from '@/services/team-named';
import { currentVersion } from './checkout';
import { insertProposal } from './create-proposal';
import { estimateTest } from './estimate-proposal';
import { writtenEdit } from './revise-proposal';
import { rejectedBefore } from './steps/rejected-edits';
import { planTest, runFor, type TestPlan } from './test-plan';

const name = z.string().min(1).max(200).transform(storableText);

const targetSchema = z.strictObject({
  team: name,
  skill: name,
  /** The skill or tool that it collides with. */
  rival: name,
});

const requestSchema = targetSchema.extend({
  max_cost_usd: spendingCap.optional(),
  description: z.string().trim().min(1, 'write a description'),
});

export type DescriptionTarget = z.input<typeof targetSchema>;
export type DescriptionRequest = z.input<typeof requestSchema>;

/** It is tested on a benchmark that has both sides, if there is one. */
async function planFor(actor: Actor, { team, skill, rival }: DescriptionTarget): Promise<TestPlan> {
  authorize(actor, 'change', team);
  const runWith = (...names: string[]): ReturnType<typeof newestCompleteRun> =>
    newestCompleteRun(actor, and(eq(runs.team, team), hasSkills(...names.map((name) => ({ name })))));
  const run = (await runWith(skill, rival)) ?? (await runWith(skill));
  if (!run) {
    throw new SkillgaugeError(
      'conflict',
      `A fix is tested before you approve it, so run a benchmark with "${skill}" first.`,
    );
  }
  return planTest(actor, run, skill);
}

export async function estimateDescription(actor: Actor, input: DescriptionTarget): Promise<Estimate> {
  const target = await parseTeamInput(actor, targetSchema, input);
  const plan = await planFor(actor, target);
  return estimateTest(actor, plan, { skill: target.skill, proposer: null, cap: plan.benchmark.max_cost_usd ?? null });
}

/** Stores a new description as a proposal that is yet to be tested. */
export async function proposeDescription(actor: Actor, input: DescriptionRequest): Promise<ProposalRow> {
  const { team, skill, rival, description, max_cost_usd } = await parseTeamInput(actor, requestSchema, input);
  const plan = await planFor(actor, { team, skill, rival });
  const { benchmark } = plan;
  const base = await currentVersion(actor, { team, skill, run_id: plan.run.id });
  const text = withDescription(base.text, description);
  const rejection = await rejectedBefore(actor, base, withSkillText(base, text));
  if (rejection !== null) throw new SkillgaugeError('conflict', rejection);
  return insertProposal(actor, {
    ...(await writtenEdit(actor, plan, base, new Map([[SKILL_FILE, text]]))),
    run_id: (await runFor(actor, plan)).id,
    origin: 'routing',
    objective: 'score',
    model: storableLabel(benchmark.model),
    proposer_model: '',
    rationale: `Prompts may go to the wrong one of ${skill} and ${rival}. This description is meant to tell them apart.`,
    max_cost_usd: max_cost_usd ?? benchmark.max_cost_usd,
  });
}
