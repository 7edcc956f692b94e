import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { withDescription } from '@/core/routing/with-description';
import { storableLabel } from '@/core/storage/label';
import { storableText } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { runs } from '@/db/schema/runs';
import { authorize } from '@/services/access/authorize';
import { currentVersion } from '@/services/proposals/checkout';
import { insertProposal } from '@/services/proposals/create-proposal';
import { writtenEdit } from '@/services/proposals/revise-proposal';
import { loadSpec } from '@/services/runs/run-rows';
import { parseTeamInput } from '@/services/teams/team-named';
import { newestCompleteRun } from './run-confusion';

const name = z.string().min(1).max(200).transform(storableText);

const requestSchema = z.strictObject({
  team: name,
  skill: name,
  /** The skill or tool that it collides with. */
  rival: name,
  description: z.string().trim().min(1, 'write a description'),
});

export type DescriptionRequest = z.input<typeof requestSchema>;

/** Stores a new description as a proposal that is yet to be tested, on a run that has both sides if there is one. */
export async function proposeDescription(actor: Actor, input: DescriptionRequest): Promise<ProposalRow> {
  const { team, skill, rival, description } = await parseTeamInput(actor, requestSchema, input);
  authorize(actor, 'change', team);
  const runWith = (...names: string[]): ReturnType<typeof newestCompleteRun> => {
    const wanted = JSON.stringify(names.map((each) => ({ name: each })));
    return newestCompleteRun(actor, and(eq(runs.team, team), sql`${runs.skills} @> ${wanted}::text::jsonb`));
  };
  const run = (await runWith(skill, rival)) ?? (await runWith(skill));
  if (!run) {
    throw new SkillgaugeError(
      'conflict',
      `A fix is tested before you approve it, so run a benchmark with "${skill}" first.`,
    );
  }
  const { benchmark } = await loadSpec(run);
  const base = await currentVersion(actor, { team, skill, run_id: run.id });
  return insertProposal(actor, {
    ...(await writtenEdit(actor, run.id, base, withDescription(base.text, description))),
    team,
    skill,
    run_id: run.id,
    origin: 'routing',
    objective: 'score',
    model: storableLabel(benchmark.model),
    proposer_model: '',
    rationale: `Prompts may go to the wrong one of ${skill} and ${rival}. This description is meant to tell them apart.`,
    max_cost_usd: benchmark.max_cost_usd,
  });
}
