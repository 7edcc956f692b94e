import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { trafficName } from '@/core/skills/loads';
import type { ProposalRow } from '@/db/schema/proposals';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { createProposal, type ProposalRequest, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { requireRunRow } from '@/services/runs/run-rows';
import { proposeFromCaptures } from './propose-from-captures';

/**
 * A run that was imported or sent has no benchmark here, so its commonest failure is fixed from the captures. This gives
 * that failure's group, or null for a run that is fixed on its own benchmark.
 */
export async function groupOfRun(actor: Actor, input: ProposalRequest): Promise<string | null> {
  const { run: ref, skill, objective } = parseInput(proposalRequestSchema, input);
  const run = await requireRunRow(actor, ref, 'change');
  if (run.origin === 'executed' || objective === 'tokens') return null;

  const groups = await listFailureGroups(actor, { run: run.id });
  const group = groups.find((each) => (skill ? each.skill === trafficName(skill) : each.skill !== null));
  if (group) return group.id;
  throw new SkillgaugeError(
    'invalid',
    `The run "${run.name}" was ${run.origin} as results only, and none of its captures fails with ${skill ? `the skill "${skill}"` : 'a skill'} in use.`,
  );
}

export async function proposeFromRun(actor: Actor, input: ProposalRequest, model?: string): Promise<ProposalRow> {
  const group = await groupOfRun(actor, input);
  if (group === null) return createProposal(actor, input, model);
  return proposeFromCaptures(actor, group, { model, max_cost_usd: input.max_cost_usd });
}
