import type { Benchmark } from '@/core/benchmarks/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { digest } from '@/core/digest';
import { DAY_MS } from '@/core/time/time';

/** How long a stored baseline stands for a new one. A provider may change the model behind a name. */
export const BASELINE_LIFE_MS = 7 * DAY_MS;

/** Keys that change no trial, or that are pinned otherwise. Any other counts, so a new key is safe by default. */
const NOT_PINNED = new Set<string>([
  ...(['name', 'description', 'project', 'schedule', 'jeopardy', 'pass_score', 'min_pass_rate'] as const),
  ...(['models', 'agents', 'baselines', 'proposer_model', 'trials', 'concurrency', 'max_cost_usd'] as const),
  ...(['skills', 'prompts', 'common_asserts', 'pinned_files', 'sibling_skills'] as const),
] satisfies (keyof Benchmark)[]);

function filesOf(benchmark: Benchmark, prompts: BenchmarkPrompt[]): unknown[] {
  return copiesOf({ ...benchmark, prompts }).map(({ from }) => benchmark.pinned_files?.[from]);
}

/** A hash of all that a run's trials have in common. It names no commit and no folder, so any checkout gives the same. */
export function pinsOf(benchmark: Benchmark, skill_version_ids: string[]): string {
  const settings = Object.entries(benchmark)
    .filter(([key, value]) => !NOT_PINNED.has(key) && value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const variables = benchmark.skills.map(({ env }) => env);
  return digest(JSON.stringify([settings, skill_version_ids, variables, filesOf(benchmark, [])]));
}

/** What one prompt adds to those: its messages, assertions, mocks and files, and the other skills that it is shown. */
export function promptPins(benchmark: Benchmark, prompt: BenchmarkPrompt): unknown[] {
  return [prompt, filesOf(benchmark, [prompt]), prompt.routing_only && benchmark.sibling_skills];
}
