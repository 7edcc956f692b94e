import { unansweredCalls } from '@/core/benchmarks/from-captures/mocks';
import { plural } from '@/core/format/number';
import { gainOf } from '@/core/proposals/accept';
import { costFlags, effectOf, type Step } from '@/core/proposals/effect';
import { flagChanges, flagFor } from '@/core/proposals/flag-text';
import type { EvidenceCapture, Flag } from '@/core/proposals/proposal';
import type { ToolCall } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import type { Side, Sides } from '@/core/runs/sides';
import type { SkillSnapshot } from '@/core/skills/skill';
import { excerpt } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadCaptures } from '@/services/runs/load-trial-records';
import { isFromCaptures, type StepContext } from './step-context';
import type { TestProgress } from './test-candidate';

export type Conclusion = Pick<ProposalRow, 'status' | 'reason' | 'held_out' | 'effect' | 'comparison' | 'flags'>;

const NO_HELD_OUT_GAIN: Flag = {
  kind: 'no_held_out_gain',
  message: 'It gained on other prompts, but the test prompts show only that it does no harm.',
};

/** Recorded results can only judge an edit that leads to recorded calls. Empty if they could. */
async function untestedFlags(context: StepContext, steps: readonly Step[]): Promise<Flag[]> {
  if (!isFromCaptures(context)) return [];
  const callsOf = async (side: Side): Promise<ToolCall[]> =>
    (await loadCaptures(steps.flatMap(({ trials }) => trials[side]))).flatMap(({ tool_calls }) => tool_calls);
  const calls = unansweredCalls(await callsOf('baseline'), await callsOf('candidate'));
  if (calls[0] === undefined) return [];
  const reason = `it leads to ${plural(calls.length, 'call')} that none of the captures has a result for`;
  return [{ kind: 'untested', message: `It is untested, because ${reason}, such as ${excerpt(calls[0], 200)}` }];
}

/** A tested candidate as a proposal's columns: what was measured last, and what the reviewer should look at. */
export async function conclude(
  context: StepContext,
  versions: Sides<SkillSnapshot>,
  { steps, discard }: TestProgress,
  evidence: readonly EvidenceCapture[],
): Promise<Conclusion> {
  const last = steps.at(-1) as Step;
  const calls = (await loadCaptures(evidence)).flatMap(({ tool_calls }) => tool_calls);
  const results = calls.filter(({ name }) => name !== READ_SKILL).map(({ result }) => result ?? '');
  const flags = [
    ...flagFor('refused_call', 'It led the agent to calls that were refused as unreviewed writes', [
      ...context.policy.refused,
    ]),
    ...flagChanges(versions, context.benchmark, results),
  ];
  const untested = await untestedFlags(context, steps);
  const unmeasured = { status: 'pending', reason: null, held_out: false, effect: null, comparison: null } as const;
  if (untested.length > 0) return { ...unmeasured, flags: [...untested, ...flags] };
  if (discard === null)
    flags.push(...costFlags(last), ...(gainOf(last) === null && steps.some(gainOf) ? [NO_HELD_OUT_GAIN] : []));
  const measured = { held_out: last.held_out, effect: effectOf(steps, last), comparison: last.comparison };
  return { status: discard === null ? 'pending' : 'discarded', reason: discard, ...measured, flags };
}
