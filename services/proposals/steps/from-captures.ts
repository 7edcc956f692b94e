import { FROM_CAPTURES } from '@/core/benchmarks/from-captures/mocked-benchmark';
import { unansweredCalls } from '@/core/benchmarks/from-captures/mocks';
import { plural } from '@/core/format/number';
import { isFailing } from '@/core/proposals/choose-evidence';
import type { Step } from '@/core/proposals/effect';
import type { Flag } from '@/core/proposals/proposal';
import type { ToolCall } from '@/core/records/capture';
import { RunStop } from '@/core/runs/run-stop';
import type { Side } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { excerpt } from '@/core/text';
import { loadCaptures } from '@/services/runs/load-trial-records';
import { finishBaseline } from './evaluate';
import type { StepContext } from './step-context';

export function isFromCaptures({ run }: StepContext): boolean {
  return run.variant === FROM_CAPTURES && run.benchmark_id === null;
}

/** Runs a benchmark that was built from captures for the first time, to see that the failure happens again. */
export async function reproduceFailure(context: StepContext): Promise<TrialResult[]> {
  const trials = await finishBaseline(context);
  if (trials.some(isFailing)) return trials;
  throw new RunStop('error', 'The failure did not happen again with the current skill, so there is nothing to fix.');
}

/** Recorded results can only judge an edit that leads to recorded calls. Empty if they could. */
export async function untestedFlags(context: StepContext, steps: readonly Step[]): Promise<Flag[]> {
  if (!isFromCaptures(context)) return [];
  const callsOf = async (side: Side): Promise<ToolCall[]> =>
    (await loadCaptures(steps.flatMap(({ trials }) => trials[side]))).flatMap(({ tool_calls }) => tool_calls);
  const calls = unansweredCalls(await callsOf('baseline'), await callsOf('candidate'));
  if (calls[0] === undefined) return [];
  const reason = `it leads to ${plural(calls.length, 'call')} that none of the captures has a result for`;
  return [{ kind: 'untested', message: `It is untested, because ${reason}, such as ${excerpt(calls[0], 200)}` }];
}
