import type { Benchmark } from '@/core/benchmarks/benchmark';
import { failingIds, type MomentBenchmark } from '@/core/benchmarks/from-captures/moment-benchmark';
import { gainOf, momentGain } from '@/core/proposals/accept';
import { costFlags, effectOf, momentResults, type Step } from '@/core/proposals/effect';
import { flagChanges, flagFor } from '@/core/proposals/flag-text';
import type { BenchmarkEffect, Effect, EvidenceCapture, Flag } from '@/core/proposals/proposal';
import type { ToolCall } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import type { Sides } from '@/core/runs/sides';
import type { SkillSnapshot } from '@/core/skills/skill';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadCaptures } from '@/services/runs/load-trial-records';
import type { StepContext } from './step-context';
import type { TestProgress } from './test-candidate';

export type Conclusion = Pick<ProposalRow, 'status' | 'reason' | 'held_out' | 'effect' | 'comparison' | 'flags'>;

const NO_HELD_OUT_GAIN: Flag = {
  kind: 'no_held_out_gain',
  message: 'It gained on other prompts, but the test prompts show only that it does no harm.',
};

/** What the reviewer should look at in an edit. `read` are the tool calls that its proposer read. */
function flagsOf(context: StepContext, versions: Sides<SkillSnapshot>, read: readonly ToolCall[]): Flag[] {
  const results = read.filter(({ name }) => name !== READ_SKILL).map(({ result }) => result ?? '');
  return [
    ...flagFor('refused_call', 'It led the agent to calls that were refused as unreviewed writes', [
      ...context.policy.refused,
    ]),
    ...flagChanges(versions, context.benchmark, results),
  ];
}

function conclusionOf(
  steps: Step[],
  discard: string | null,
  flags: Flag[],
  gains: (step: Step) => boolean,
): Conclusion {
  const last = steps.at(-1) as Step;
  if (discard === null)
    flags.push(...costFlags(last), ...(!gains(last) && steps.some(gains) ? [NO_HELD_OUT_GAIN] : []));
  const measured = { held_out: last.held_out, effect: effectOf(steps, last), comparison: last.comparison };
  return { status: discard === null ? 'pending' : 'discarded', reason: discard, ...measured, flags };
}

/** A tested candidate as a proposal's columns: what was measured last, and what the reviewer should look at. */
export async function conclude(
  context: StepContext,
  versions: Sides<SkillSnapshot>,
  { steps, discard }: TestProgress,
  evidence: readonly EvidenceCapture[],
): Promise<Conclusion> {
  const read = (await loadCaptures(evidence)).flatMap(({ tool_calls }) => tool_calls);
  return conclusionOf(steps, discard, flagsOf(context, versions, read), (step) => gainOf(step) !== null);
}

/** How a fix from real sessions did on the skill's own benchmark. */
export interface BenchmarkCheck {
  benchmark: Benchmark;
  /** Unset if the edit was refused before it ran. */
  effect?: BenchmarkEffect;
  discard: string | null;
}

/** The same for a candidate that was tested on moments, and then perhaps on the skill's own benchmark. */
export function concludeMoments(
  context: Omit<StepContext, 'benchmark'> & { benchmark: MomentBenchmark },
  versions: Sides<SkillSnapshot>,
  { steps, discard }: Pick<TestProgress, 'steps' | 'discard'>,
  checked: BenchmarkCheck | null,
): Conclusion {
  const { prompts } = context.benchmark;
  const failing = failingIds(context.benchmark);
  const read = prompts.flatMap(({ split, recorded: { before, step, after } }) =>
    split === 'train' ? [...before, ...(step ? [step] : []), ...after] : [],
  );
  // Only the skill's own benchmark can have run a script.
  const flags = flagsOf({ ...context, benchmark: checked?.benchmark ?? context.benchmark }, versions, read);
  const conclusion = conclusionOf(
    steps,
    discard ?? checked?.discard ?? null,
    flags,
    (step) => momentGain(step, failing) > 0,
  );
  const moments = momentResults(
    steps,
    prompts.map(({ id }) => ({ id, failing: failing.has(id) })),
  );
  return { ...conclusion, effect: { ...(conclusion.effect as Effect), moments, benchmark: checked?.effect } };
}
