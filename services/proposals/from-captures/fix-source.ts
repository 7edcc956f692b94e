import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import type { Estimate } from '@/core/runs/estimate';
import { trafficName } from '@/core/skills/loads';
import type { ProposalRow } from '@/db/schema/proposals';
import { authorize } from '@/services/authorize';
import { getCapture } from '@/services/captures/get-capture';
import { listFailureGroups } from '@/services/failures/list-failure-groups';
import { createProposal, planProposal, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { estimateTest } from '@/services/proposals/estimate-proposal';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { requireRunRow } from '@/services/runs/run-rows';
import { fixRequestSchema, planFix, storeFix } from './propose-from-captures';

/** One of `run`, `group` and `capture` says where the failure was seen. A `group` may be a recurring correction. */
const requestSchema = z.strictObject({
  ...proposalRequestSchema.partial().shape,
  ...fixRequestSchema.shape,
  group: z.guid().optional(),
  capture: z.guid().optional(),
});

export type AnyFixRequest = z.input<typeof requestSchema>;

type Source = { run: string } | { group: string };

/** A trial is fixed on its run's benchmark where this machine has that, and any other capture with those of its cause. */
async function sourceOfCapture(actor: Actor, id: string): Promise<Source> {
  const { team, run_id, failure, cause, record } = await getCapture(actor, id);
  authorize(actor, 'change', team);
  if (!failure) throw new SkillgaugeError('invalid', 'This capture did not fail, so there is nothing to fix.');
  if (!record)
    throw new SkillgaugeError(
      'invalid',
      "A fix is written from a capture's conversation, and this one's was not kept.",
    );
  const run = run_id === null ? null : await requireRunRow(actor, run_id);
  if (run?.origin === 'executed' && run.purpose === 'benchmark') return { run: run.id };
  if (cause) return { group: cause };
  throw new SkillgaugeError(
    'invalid',
    'This trial tested a proposal or confirmed a changed result. Ask for a fix on a run of the whole benchmark.',
  );
}

/** A run that was imported or sent has no benchmark here, so its commonest failure is fixed from the captures. */
async function sourceOfRun(actor: Actor, ref: string, { skill, objective }: AnyFixRequest): Promise<Source> {
  const run = await requireRunRow(actor, ref, 'change');
  if (run.origin === 'executed' || objective === 'tokens') return { run: ref };

  const groups = await listFailureGroups(actor, { run: run.id });
  const group = groups.find((each) => (skill ? each.skill === trafficName(skill) : each.skill !== null));
  if (group) return { group: group.id };
  throw new SkillgaugeError(
    'invalid',
    `The run "${run.name}" was ${run.origin} as results only, and none of its captures fails with ${skill ? `the skill "${skill}"` : 'a skill'} in use.`,
  );
}

async function sourceOf(actor: Actor, request: AnyFixRequest): Promise<Source> {
  const { run, group, capture } = request;
  if (capture) return sourceOfCapture(actor, capture);
  if (group) return { group };
  if (run) return sourceOfRun(actor, run, request);
  throw new SkillgaugeError('invalid', 'Name a run, a failure group, a recurring correction or a capture.');
}

export interface PlannedFix {
  estimate(): Promise<Estimate>;
  /** Stores the proposal, which is yet to be written. */
  store(): Promise<ProposalRow>;
}

/** A fix for a failure, wherever that was seen. This and its estimate throw whatever storing it would. */
export async function planAnyFix(actor: Actor, input: AnyFixRequest): Promise<PlannedFix> {
  const request = parseInput(requestSchema, input);
  const { run: _run, group: _group, capture, skill, objective, ...options } = request;
  const { model, max_cost_usd } = options;
  const source = await sourceOf(actor, request);
  if ('group' in source) {
    const plan = await planFix(actor, source.group, options, capture);
    return { estimate: async () => plan.estimate, store: () => storeFix(actor, plan, max_cost_usd) };
  }
  const wanted = { ...source, skill, objective, max_cost_usd };
  return {
    async estimate() {
      const { run, benchmark, skill: chosen } = await planProposal(actor, wanted);
      const work = {
        skill: chosen.name,
        proposer: model ?? proposerOf(benchmark),
        cap: benchmark.max_cost_usd ?? null,
      };
      return estimateTest(actor, { run, benchmark, fresh: null }, work);
    },
    store: () => createProposal(actor, wanted, model),
  };
}

export async function proposeFix(actor: Actor, input: AnyFixRequest): Promise<ProposalRow> {
  return (await planAnyFix(actor, input)).store();
}

export async function estimateFix(actor: Actor, input: AnyFixRequest): Promise<Estimate> {
  return (await planAnyFix(actor, input)).estimate();
}
