import { dirname, resolve } from 'node:path';
import { and, eq, inArray, isNull, notInArray, or, type SQL, type SQLWrapper } from 'drizzle-orm';
import { workspaceRoot } from '@/adapters/env';
import { isWithin } from '@/adapters/files/containment';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isSkillgaugeError } from '@/core/errors';
import { skillRoot } from '@/core/skills/skill-file';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { assertRunnable, readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';
import { planTest, type TestPlan } from '@/services/proposals/test-plan';
import { assertRepeatable } from '@/services/runs/create-run';
import { newestCompleteRun } from '@/services/runs/find-baseline';
import { hasSkills } from '@/services/runs/run-rows';
import { checkoutPath } from '@/services/skills/checkout';

/** As a test plan, but that the benchmark may never have been run. */
export type OwnBenchmark = TestPlan | { benchmark: Benchmark; run: null; fresh: { file: string } };

/** Requests that should or should not load a skill say nothing of what it does once it is loaded. */
function hasTasks({ benchmark }: OwnBenchmark): boolean {
  return benchmark.prompts.some(({ routing_only }) => !routing_only);
}

/**
 * The benchmarks that test a skill: those in its folder, and if none of them has tasks, another that lists it and has
 * some, by preference the one that was run last. It throws if the actor may not run one.
 */
export async function findOwnBenchmarks(actor: Actor, team: string, name: string): Promise<OwnBenchmark[]> {
  const skillFile = await checkoutPath(actor, { team, name });
  const fileOf = (path: string): string => resolve(workspaceRoot(), path);

  async function lastRun(condition?: SQL): Promise<OwnBenchmark | null> {
    const run = await newestCompleteRun(actor, and(eq(runs.team, team), hasSkills({ name }), condition));
    if (!run) return null;
    await assertRepeatable(actor, run.id);
    return planTest(actor, run, name);
  }
  const storedAs = (paths: string[]): SQLWrapper =>
    db().select({ id: benchmarks.id }).from(benchmarks).where(inArray(benchmarks.path, paths));
  async function planOf(path: string): Promise<OwnBenchmark | null> {
    const file = fileOf(path);
    const source = await readBenchmarkFor(actor, team, file).catch((error: unknown) => {
      // Another team's file, or a broken one elsewhere, is not this skill's.
      if (isSkillgaugeError(error) && !isWithin(file, skillRoot(skillFile ?? ''))) return null;
      throw error;
    });
    if (!source?.skills.some(({ snapshot }) => snapshot.name === name)) return null;
    await assertRunnable(actor, team, file);
    return { benchmark: source.benchmark, run: null, fresh: { file } };
  }

  const pathsIn = async (folder: (file: string) => string): Promise<string[]> =>
    skillFile === null ? [] : (await findBenchmarkFiles(folder(skillFile))).map(({ path }) => path);
  // A JSON file names no model, so one that has never run is taken only where there is nothing else.
  const isJson = (path: string): boolean => path.endsWith('.json');
  const beside = (await pathsIn(dirname)).sort((a, b) => Number(isJson(a)) - Number(isJson(b)));
  const found: OwnBenchmark[] = [];
  for (const path of beside) {
    const ran = await lastRun(inArray(runs.benchmark_id, storedAs([path])));
    const own = ran ?? (isJson(path) && found.some(hasTasks) ? null : await planOf(path));
    if (own) found.push(own);
  }
  if (found.some(hasTasks)) return found;

  const elsewhere = await lastRun(or(isNull(runs.benchmark_id), notInArray(runs.benchmark_id, storedAs(beside))));
  if (elsewhere && hasTasks(elsewhere)) return [...found, elsewhere];
  for (const path of await pathsIn(workspaceRoot)) {
    const own = beside.includes(path) ? null : await planOf(path);
    if (own && hasTasks(own)) return [...found, own];
  }
  return elsewhere ? [...found, elsewhere] : found;
}
