import { dirname, resolve, sep } from 'node:path';
import { and, eq, inArray } from 'drizzle-orm';
import { workspaceRoot } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isSkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { findOwnedBenchmarks } from '@/services/access/file-owners';
import { assertRunnable, readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';
import { planTest, type TestPlan } from '@/services/proposals/test-plan';
import { assertRepeatable } from '@/services/runs/create-run';
import { newestCompleteRun } from '@/services/runs/find-baseline';
import { hasSkills } from '@/services/runs/run-rows';
import { checkoutPath } from '@/services/skills/checkout';

/** As a test plan, but that the benchmark may never have been run. */
export type OwnBenchmark = TestPlan | { benchmark: Benchmark; run: null; fresh: { file: string } };

/**
 * The benchmark that tests a skill: one in its folder, or else any that lists it. Of several, the one that was run
 * last. It throws if the actor may not run it.
 */
export async function findOwnBenchmark(actor: Actor, team: string, name: string): Promise<OwnBenchmark | null> {
  const skillFile = await checkoutPath(actor, { team, name });
  const paths = skillFile === null ? [] : (await findOwnedBenchmarks()).map(({ path }) => path);
  const fileOf = (path: string): string => resolve(workspaceRoot(), path);
  const beside = paths.filter((path) => fileOf(path).startsWith(dirname(skillFile ?? '') + sep));
  const stored = db().select({ id: benchmarks.id }).from(benchmarks).where(inArray(benchmarks.path, beside));
  const isOwn = beside.length > 0 ? inArray(runs.benchmark_id, stored) : undefined;
  const run = await newestCompleteRun(actor, and(eq(runs.team, team), hasSkills({ name }), isOwn));
  if (run) {
    await assertRepeatable(actor, run.id);
    return planTest(actor, run, name);
  }
  // A file of trigger queries is JSON, and says nothing of what the skill does once it is loaded.
  const inOrder = beside.toSorted((a, b) => Number(a.endsWith('.json')) - Number(b.endsWith('.json')));
  for (const path of new Set([...inOrder, ...paths])) {
    const file = fileOf(path);
    const source = await readBenchmarkFor(actor, team, file).catch((error: unknown) => {
      // Another team's file, or a broken one elsewhere, is not this skill's.
      if (isSkillgaugeError(error) && !beside.includes(path)) return null;
      throw error;
    });
    if (!source?.skills.some(({ snapshot }) => snapshot.name === name)) continue;
    await assertRunnable(actor, team, file);
    return { benchmark: source.benchmark, run: null, fresh: { file } };
  }
  return null;
}
