import { isAbsolute, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { and, eq, gt } from 'drizzle-orm';
import { workspaceRoot } from '@/adapters/env';
import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import { diskTree } from '@/adapters/files/file-tree';
import type { Actor } from '@/core/access/actor';
import { BUILTIN } from '@/core/agents/agent-choice';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { SkillgaugeError } from '@/core/errors';
import { type BenchmarkOverrides, withOverrides } from '@/core/runs/run-variants';
import { changedFiles } from '@/core/skills/changed-files';
import { runs } from '@/db/schema/runs';
import { storedPathOf } from '@/services/benchmarks/ensure-benchmark';
import { readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';
import { newestCompleteRun } from '@/services/runs/find-baseline';
import { planRuns } from '@/services/runs/plan-runs';
import { loadSpec, type RunRow } from '@/services/runs/run-rows';
import { getSkillVersion } from '@/services/skills/get-version';

/** What an edit would be tested on now. */
export interface TestPlan {
  benchmark: Benchmark;
  /** The run to measure it against; or, with `fresh`, the last one before the benchmark changed. */
  run: RunRow;
  /** The run to make first, where the benchmark as it is now has none. */
  fresh: (BenchmarkOverrides & { file: string }) | null;
}

/** As they would be after a trip through the database. */
function isSameJson(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a ?? null)), JSON.parse(JSON.stringify(b ?? null)));
}

/** Whether a run pinned this file as it is now, with its prompts, its input files and all skills but the one in hand. */
async function isRunOf(actor: Actor, run: RunRow, source: BenchmarkFile, skill: string): Promise<boolean> {
  const { text, benchmark, skill_version_ids } = await loadSpec(run);
  if ((text ?? source.text) !== source.text || !isSameJson(benchmark.prompts, source.benchmark.prompts)) return false;
  for (const [index, { snapshot }] of source.skills.entries()) {
    const id = skill_version_ids[index];
    if (id === undefined) return false;
    if (snapshot.name !== skill && changedFiles(await getSkillVersion(actor, id), snapshot).length > 0) return false;
  }
  if (copiesOf(source.benchmark).length === 0) return true;
  const { pinned } = await (await import('@/adapters/files/benchmark-inputs')).readBenchmarkInputs(source);
  return isSameJson(pinned, benchmark.pinned_files);
}

/** What a run was given in place of its file's own settings, as with `--model`. */
async function overridesOf(run: RunRow, source: BenchmarkFile): Promise<BenchmarkOverrides> {
  const { text, benchmark } = await loadSpec(run);
  const written = (text && (await parseBenchmark(text, source.path).catch(() => null))) || source.benchmark;
  const { model, agent = BUILTIN, trials, shell } = benchmark;
  return {
    ...(model !== written.model && { models: [model] }),
    ...(!isSameJson(agent, written.agent ?? written.agents?.[0] ?? BUILTIN) && { agents: [agent] }),
    ...(trials !== written.trials && { trials }),
    ...(shell !== written.shell && { shell }),
  };
}

/** Follows the benchmark file that a run came from. A run whose file is not on this machine stands as it was pinned. */
export async function planTest(actor: Actor, run: RunRow, skill: string): Promise<TestPlan> {
  const asPinned = async (row: RunRow): Promise<TestPlan> => ({
    benchmark: (await loadSpec(row)).benchmark,
    run: row,
    fresh: null,
  });
  const path = await storedPathOf(run.benchmark_id);
  const file = path && resolve(workspaceRoot(), path);
  if (!file || !(await diskTree.find(file))) return asPinned(run);
  const source = await readBenchmarkFor(actor, run.team, file);
  if (await isRunOf(actor, run, source, skill)) return asPinned(run);
  if (!source.skills.some(({ snapshot }) => snapshot.name === skill))
    throw new SkillgaugeError('conflict', `${path} no longer has the skill "${skill}", so it cannot test it.`);

  const overrides = await overridesOf(run, source);
  const benchmark = withOverrides(source.benchmark, overrides);
  const later = and(eq(runs.benchmark_id, run.benchmark_id as string), gt(runs.created_at, run.created_at));
  const newest = await newestCompleteRun(actor, and(later, eq(runs.model, benchmark.model)));
  if (newest && newest.agent === run.agent && (await isRunOf(actor, newest, source, skill))) return asPinned(newest);
  if (actor.kind !== 'local' && isAbsolute(path)) {
    throw new SkillgaugeError(
      'conflict',
      'The benchmark has changed, and lies outside the workspace. Run it on its machine with "skillgauge run" first.',
    );
  }
  return { benchmark, run, fresh: { ...overrides, file } };
}

/** The plan's run. A fresh one is only stored: the proposal executes it, under its own cap. */
export async function runFor(actor: Actor, { run, fresh }: TestPlan): Promise<RunRow> {
  if (!fresh) return run;
  return (await planRuns(actor, { ...fresh, team: run.team, confirm: false, alone: true, for_workers: true })).main;
}
