import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { trafficName } from '@/core/skills/loads';
import type { ProposalRow } from '@/db/schema/proposals';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { createProposal, type ProposalRequest, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { requireRunRow } from '@/services/runs/run-rows';
import { proposeFromCaptures } from './propose-from-captures';

/** A run that was imported or sent has no benchmark here, so its commonest failure is fixed from the captures. */
export async function proposeFromRun(actor: Actor, input: ProposalRequest, model?: string): Promise<ProposalRow> {
  const { run: ref, skill, objective, max_cost_usd } = parseInput(proposalRequestSchema, input);
  const run = await requireRunRow(actor, ref, 'change');
  if (run.origin === 'executed' || objective === 'tokens') return createProposal(actor, input, model);

  const groups = await listFailureGroups(actor, { run: run.id });
  const group = groups.find((each) => (skill ? each.skill === trafficName(skill) : each.skill !== null));
  if (group) return proposeFromCaptures(actor, group.id, { model, max_cost_usd });
  throw new SkillgaugeError(
    'invalid',
    `The run "${run.name}" was ${run.origin} as results only, and none of its captures fails with ${skill ? `the skill "${skill}"` : 'a skill'} in use.`,
  );
}
