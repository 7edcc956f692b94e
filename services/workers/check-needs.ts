import { openModel } from '@/adapters/models/model-client';
import type { JobName, JobPayloads } from '@/adapters/queue/jobs';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmark/benchmark';
import { requireLoopRow } from '@/services/loops/loop-rows';
import { requireProposalRow } from '@/services/proposals/proposal-rows';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { checkEnvironment } from '@/services/runs/execution/equipment';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { withSite } from '@/services/runs/run-site';

async function checkRun(actor: Actor, id: string): Promise<Benchmark> {
  const spec = await loadSpec(await requireRunRow(actor, id));
  await withSite(spec, checkEnvironment);
  return spec.benchmark;
}

/** For each job that calls a model, a check that throws if this process lacks a key or a variable for it. */
export const NEEDS: { [Name in JobName]?: (actor: Actor, payload: JobPayloads[Name]) => Promise<void> } = {
  async confirm(actor, { baseline_id, candidate_id }) {
    await Promise.all([checkRun(actor, baseline_id), checkRun(actor, candidate_id)]);
  },
  async propose(actor, { proposal_id }) {
    const { run_id, proposer_model, candidate_version_id } = await requireProposalRow(actor, proposal_id);
    const benchmark = await checkRun(actor, run_id);
    if (!candidate_version_id) openModel(proposer_model, benchmark);
  },
  async loop(actor, { loop_id }) {
    const benchmark = await checkRun(actor, (await requireLoopRow(actor, loop_id)).run_id);
    openModel(proposerOf(benchmark), benchmark);
  },
};
