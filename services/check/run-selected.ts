import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Listed } from '@/core/check/misroutes';
import type { Comparison } from '@/core/comparisons/comparison';
import { NOTHING_SPENT } from '@/core/runs/spend';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { executeGroup } from '@/services/running/run-benchmark';
import { planRuns, type RunGroup } from '@/services/runs/plan-runs';
import { GROUP_SPENT } from '@/services/runs/run-rows';
import type { CheckBudget } from './check-budget';
import type { SelectedBenchmark } from './select-benchmarks';

export interface RunSettings {
  /** The base commit. */
  commit: string | undefined;
  fresh: boolean | undefined;
  /** Every skill of the repository. */
  listed: Listed[];
  budget: CheckBudget;
  signal: AbortSignal;
}

/** Both sides are shown today's siblings, so that the verdict is on the benchmark's own skills. */
function siblingsFor({ source }: SelectedBenchmark, listed: Listed[]): Listed[] | undefined {
  if (!source?.benchmark.prompts.some(({ routing_only }) => routing_only)) return undefined;
  // A benchmark may give its skill another name.
  const isOwn = ({ name, description }: Listed): boolean =>
    source.skills.some(
      ({ snapshot }, index) =>
        snapshot.name === name ||
        (source.benchmark.skills[index]?.name !== undefined && snapshot.description === description),
    );
  return listed.filter((skill) => !isOwn(skill)).map(({ name, description }) => ({ name, description }));
}

/** The runs that the gate needs. A benchmark's `baselines`, such as `no_skills`, decide nothing and are left out. */
export function planSelected(
  actor: Actor,
  selected: SelectedBenchmark,
  { commit, fresh, budget, listed }: RunSettings,
): Promise<RunGroup> {
  const { path, source, action, moved_from } = selected;
  const isCompared = action === 'compare';
  return planRuns(actor, {
    file: path,
    moved_from,
    fresh,
    against: isCompared ? commit : undefined,
    // Where thresholds decide, fresh trials against an earlier run would be paid for in vain.
    confirm: isCompared,
    baselines: [],
    sibling_skills: siblingsFor(selected, listed),
    max_cost_usd: budget.capFor(source?.benchmark.max_cost_usd),
  });
}

/** Charges the budget with what the group spent, however it ended. */
export async function executeSelected(
  actor: Actor,
  group: RunGroup,
  { budget, signal }: RunSettings,
): Promise<Comparison | null> {
  try {
    return await executeGroup(actor, group, { signal });
  } finally {
    const [row] = await db().select({ spent: GROUP_SPENT }).from(runs).where(eq(runs.id, group.main.id));
    budget.add(row?.spent ?? NOTHING_SPENT);
  }
}
