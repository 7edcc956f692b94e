import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { expectedRoute } from '@/core/routing/expected-route';
import type { Outcome } from '@/core/routing/matrices';
import type { RoutedPrompt } from '@/core/routing/routing';
import { maskSecrets } from '@/core/secrets/mask';
import { runs } from '@/db/schema/runs';
import { newestCompleteRun } from '@/services/runs/find-baseline';
import { loadActivity } from '@/services/runs/load-trial-records';
import { loadTrials } from '@/services/runs/load-trials';
import { loadSpec, type RunRow } from '@/services/runs/run-rows';
import type { Scope } from './benchmark-scope';

export interface RunRoutes {
  run: Pick<RunRow, 'id' | 'name'>;
  outcomes: Outcome[];
  /** How many outcomes have a prediction in place of a stated route. */
  predicted: number;
}

/** Where each trial of a benchmark's newest complete run should have gone, and where it went first. */
export async function runRoutes(
  actor: Actor,
  benchmarkId: string,
  { candidates }: Scope,
  routed: readonly RoutedPrompt[],
): Promise<RunRoutes | null> {
  const run = await newestCompleteRun(actor, eq(runs.benchmark_id, benchmarkId));
  if (!run) return null;
  const tools = new Set(candidates.flatMap(({ kind, name }) => (kind === 'tool' ? name : [])));
  const names = new Set([...tools, ...run.skills.map(({ name }) => name)]);
  const prompts = new Map((await loadSpec(run)).benchmark.prompts.map((prompt) => [prompt.id, prompt]));
  const predictions = new Map(routed.map(({ text, route }) => [text, route]));
  const trials = (await loadTrials(run.id)).filter(({ errored }) => !errored);

  const routes: RunRoutes = { run: { id: run.id, name: run.name }, outcomes: [], predicted: 0 };
  for (const activity of await loadActivity(trials)) {
    const prompt = prompts.get(activity.trial.prompt_id);
    const stated = prompt && expectedRoute(prompt, names);
    const expected = stated ?? (prompt && predictions.get(maskSecrets(prompt.text)));
    if (!expected) continue;
    // A skill may tell the agent to call a tool, so each is judged among its own kind first.
    const [skill, tool] = [
      activity.skills.find((name) => names.has(name)),
      activity.tools.find((name) => tools.has(name)),
    ];
    routes.outcomes.push({ expected, actual: (tools.has(expected) ? (tool ?? skill) : (skill ?? tool)) ?? null });
    if (!stated) routes.predicted++;
  }
  return routes;
}
