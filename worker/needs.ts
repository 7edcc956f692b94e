import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { requireLoopRow } from '@/services/loops/loop-rows';
import { requireProposalRow } from '@/services/proposals/proposal-rows';
import { proposerOf } from '@/services/proposals/steps/ask-proposer';
import { checkEnvironment } from '@/services/runs/execution/environment';
import { openModel } from '@/services/runs/open-model';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { withSite } from '@/services/runs/run-site';
import type { JobPayloads } from '@/services/tasks/queue/jobs';

// Each of these throws if this process lacks a key, a variable, a sandbox or a client for a job.

async function runNeeds(id: string): Promise<Benchmark> {
  const spec = await loadSpec(await requireRunRow(LOCAL_ACTOR, id));
  await withSite(spec, checkEnvironment);
  return spec.benchmark;
}

export async function confirmationNeeds({ baseline_id, candidate_id }: JobPayloads['confirm']): Promise<void> {
  await Promise.all([runNeeds(baseline_id), runNeeds(candidate_id)]);
}

export async function proposalNeeds({ proposal_id }: JobPayloads['propose']): Promise<void> {
  const { run_id, proposer_model, candidate_version_id } = await requireProposalRow(LOCAL_ACTOR, proposal_id);
  const benchmark = await runNeeds(run_id);
  if (!candidate_version_id) openModel(proposer_model, benchmark);
}

export async function loopNeeds({ loop_id }: JobPayloads['loop']): Promise<void> {
  const benchmark = await runNeeds((await requireLoopRow(LOCAL_ACTOR, loop_id)).run_id);
  openModel(proposerOf(benchmark), benchmark);
}
