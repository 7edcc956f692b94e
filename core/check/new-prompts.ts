import { mean } from '@/core/arithmetic';
import type { PromptSummary, Run } from '@/core/runs/run';
import { runPassed } from '@/core/runs/summarize-run';

/**
 * A prompt that the baseline lacks has no verdict, so the benchmark's thresholds judge it. This gives the new prompts
 * that are at fault if the run misses its thresholds, and the new prompts, taken alone, miss them too.
 */
export function failingNewPrompts(run: Run, ids: ReadonlySet<string>): PromptSummary[] {
  const added = run.prompts.filter(({ id }) => ids.has(id));
  if (run.passed || added.length === 0) return [];
  const pass_rate = mean(added.map(({ passed }) => Number(passed)));
  const score = mean(added.map((prompt) => 100 * (prompt.score ?? 0)));
  if (runPassed({ ...run, pass_rate, score })) return [];
  return added.filter((prompt) => !prompt.passed || 100 * (prompt.score ?? 0) < run.pass_score);
}
