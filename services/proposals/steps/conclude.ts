import { gainOf } from '@/core/proposals/accept';
import { costFlags, effectOf, type Step } from '@/core/proposals/effect';
import { flagFor, flagText } from '@/core/proposals/flag-text';
import type { EvidenceCapture, Flag } from '@/core/proposals/proposal';
import { READ_SKILL } from '@/core/records/tool-names';
import type { Sides } from '@/core/runs/sides';
import type { SkillSnapshot } from '@/core/skills/skill';
import { withPlainNewlines } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadCaptures } from '@/services/runs/load-trial-records';
import { untestedFlags } from './from-captures';
import type { StepContext } from './step-context';
import type { Standing } from './test-candidate';

export type Conclusion = Pick<ProposalRow, 'status' | 'reason' | 'held_out' | 'effect' | 'comparison' | 'flags'>;

const NO_HELD_OUT_GAIN: Flag = {
  kind: 'no_held_out_gain',
  message: 'It gained on other prompts, but the test prompts show only that it does no harm.',
};

/** A tested candidate as a proposal's columns: what was measured last, and what the reviewer should look at. */
export async function conclude(
  context: StepContext,
  versions: Sides<SkillSnapshot>,
  { steps, discard }: Standing,
  evidence: readonly EvidenceCapture[],
): Promise<Conclusion> {
  const last = steps.at(-1) as Step;
  const calls = (await loadCaptures(evidence)).flatMap(({ tool_calls }) => tool_calls);
  const results = calls.filter(({ name }) => name !== READ_SKILL).map(({ result }) => result ?? '');
  const change = {
    before: withPlainNewlines(versions.baseline.text),
    after: withPlainNewlines(versions.candidate.text),
  };
  const flags = [
    ...flagFor('refused_call', 'It led the agent to calls that were refused as unreviewed writes', [
      ...context.policy.refused,
    ]),
    ...flagText(change, context.benchmark.prompts, results),
  ];
  const untested = await untestedFlags(context, steps);
  if (untested.length > 0) {
    return {
      status: 'pending',
      reason: null,
      held_out: false,
      effect: null,
      comparison: null,
      flags: [...untested, ...flags],
    };
  }
  if (discard === null)
    flags.push(...costFlags(last), ...(gainOf(last) === null && steps.some(gainOf) ? [NO_HELD_OUT_GAIN] : []));
  const status = discard === null ? 'pending' : 'discarded';
  return {
    status,
    reason: discard,
    held_out: last.held_out,
    effect: effectOf(steps, last),
    comparison: last.comparison,
    flags,
  };
}
