import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { Turn } from '@/core/benchmarks/from-captures/turn';
import { textTokens } from '@/core/dialects/estimate-tokens';
import { jsonText } from '@/core/dialects/parts';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import type { Estimate } from '@/core/runs/estimate';
import type { ProposalRow } from '@/db/schema/proposals';
import { authorize } from '@/services/authorize';
import { getCapture } from '@/services/captures/get-capture';
import { createProposal, planProposal, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { estimateProposer, estimateTest } from '@/services/proposals/estimate-proposal';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { estimateCalls } from '@/services/runs/estimate-cost';
import { requireRunRow } from '@/services/runs/run-rows';
import { type CaptureSample, fixRequestSchema, proposeFromCaptures, sampleGroup } from './propose-from-captures';
import { groupOfRun } from './propose-from-run';

/** One of `run`, `group` and `capture` says where the failure was seen. */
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
    'This trial tested a proposal or confirmed a flip. Ask for a fix on a run of the whole benchmark.',
  );
}

async function sourceOf(actor: Actor, { run, group, capture, skill, objective }: AnyFixRequest): Promise<Source> {
  if (capture) return sourceOfCapture(actor, capture);
  if (group) return { group };
  if (!run) throw new SkillgaugeError('invalid', 'Name a run, a failure group or a capture.');
  const commonest = await groupOfRun(actor, { run, skill, objective });
  return commonest === null ? { run } : { group: commonest };
}

/** Stores a proposal that is yet to be written, wherever the failure was seen. */
export async function proposeFix(actor: Actor, input: AnyFixRequest): Promise<ProposalRow> {
  const request = parseInput(requestSchema, input);
  const { skill, objective, model, max_cost_usd, capture } = request;
  const source = await sourceOf(actor, request);
  if ('run' in source) return createProposal(actor, { ...source, skill, objective, max_cost_usd }, model);
  return proposeFromCaptures(actor, source.group, { model, max_cost_usd }, capture);
}

/** The current version once, and the edit for screening and for validating. */
const PASSES = 3;
const REPLY_TOKENS = 100;

/** Captures have never been replayed, so this goes by their size. A turn takes a call for each tool, and one to answer. */
async function estimateReplays({ model, skill_text, failing, passing }: CaptureSample): Promise<Estimate> {
  const turns = [...failing, ...passing];
  const callsOf = ({ asked, tool_calls }: Turn): number => asked.length + tool_calls.length;
  const sizeOf = ({ system_prompt, history, asked, progress, tools, tool_calls }: Turn): number =>
    textTokens(jsonText([system_prompt, history, asked, progress, tools, tool_calls]));
  const calls = sum(turns.map(callsOf));
  const input_tokens = Math.round(sum(turns.map((turn) => callsOf(turn) * sizeOf(turn))) / calls);
  const parts = await Promise.all([
    estimateProposer(model, skill_text, turns.length),
    estimateCalls('Replaying the captures', model, PASSES * calls, { input_tokens, output_tokens: REPLY_TOKENS }),
  ]);
  const notes = ['This goes by the size of the captures. Confirming a fix adds fresh trials.'];
  return { parts, notes, cap_usd: null, spent_usd: 0 };
}

/** What `proposeFix` would cost. It throws as that would, so it also tells why there can be no fix. */
export async function estimateFix(actor: Actor, input: AnyFixRequest): Promise<Estimate> {
  const request = parseInput(requestSchema, input);
  const source = await sourceOf(actor, request);
  if ('group' in source) return estimateReplays(await sampleGroup(actor, source.group, request.model, request.capture));
  const { run, benchmark, skill } = await planProposal(actor, { ...request, ...source });
  const work = {
    skill: skill.name,
    proposer: request.model ?? proposerOf(benchmark),
    cap: benchmark.max_cost_usd ?? null,
  };
  return estimateTest(actor, { run, benchmark, fresh: null }, work);
}
