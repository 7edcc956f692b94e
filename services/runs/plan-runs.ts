import { randomUUID } from 'node:crypto';
import { dirname, parse } from 'node:path';
import { loadSettings } from '@/adapters/files/workspace';
import { benchmarkPath } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import { type BenchmarkOverrides, siblingsOf, withOverrides } from '@/core/benchmark/run-variants';
import type { SkillVersion } from '@/core/skills/skill';
import { storableLabel } from '@/core/storage/label';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { readBenchmarkFor, teamOfBenchmark } from '@/services/benchmarks/owned-benchmark';
import { namesakeWarnings } from '@/services/skills/place-skill';
import { checkModelNames } from './check-models';
import { createRun, defaultRunName, type NewRun } from './create-run';
import { discardRuns } from './discard-runs';
import { checkEnvironment } from './execution/equipment';
import { pinOtherVersions, recordSkills } from './pin-skills';
import { type Against, resolveAgainst } from './resolve-against';
import type { RunRow } from './run-rows';

export interface RunRequest extends BenchmarkOverrides {
  /** An absolute path that the caller trusts: a benchmark can start programs and read variables. */
  file: string;
  team?: string;
  name?: string;
  /** A run's id or name, or a git ref. */
  against?: string;
  /** False leaves newly failing prompts unconfirmed, at no further cost. */
  confirm?: boolean;
  for_workers?: boolean;
  /** The main run only, which the caller executes under a budget of its own, be it here or on a worker. */
  alone?: boolean;
}

export interface RunGroup {
  main: RunRow;
  /** In the order in which they run: the baseline at a git ref, the main run, its siblings. */
  runs: RunRow[];
  warnings?: string[];
}

/** The benchmark as it was at a git ref. Null if it then shared no prompt with today's. */
async function planBaseline(
  actor: Actor,
  shared: Omit<NewRun, 'benchmark' | 'skills'>,
  name: string,
  { ref, source }: Extract<Against, { ref: string }>,
): Promise<RunRow | null> {
  if (!source) return null;
  const skills = await recordSkills(actor, source, shared.team, false);
  const variant = `at ${ref}`;
  const { benchmark, text } = source;
  return createRun(actor, {
    ...shared,
    benchmark,
    text,
    skills,
    name: `${name} (${variant})`,
    variant,
    purpose: 'baseline',
  });
}

/** Reads a benchmark, stores its skills' versions, and creates every run that it asks for as `queued`. */
export async function planRuns(actor: Actor, request: RunRequest): Promise<RunGroup> {
  const { file, for_workers = false } = request;
  const team = await teamOfBenchmark(actor, file, request.team);
  const source = await readBenchmarkFor(actor, team, file);
  const benchmark = withOverrides(source.benchmark, request);
  checkModelNames([...benchmark.models, benchmark.judge_model ?? benchmark.model], file, source);
  // A worker has variables of its own.
  if (!for_workers) checkEnvironment(benchmark);
  const against =
    request.against === undefined
      ? null
      : await resolveAgainst(actor, request.against, { file, team, benchmark, overrides: request });

  const folder = dirname(file);
  const project = benchmark.project ?? null;
  const benchmark_id = await ensureBenchmark({ team, path: await benchmarkPath(file), project });
  const shared = { team, folder, benchmark_id, for_workers: for_workers && !request.alone, group_id: randomUUID() };
  const name = request.name ?? defaultRunName(benchmark.name ?? benchmark.project ?? parse(file).name, shared.group_id);
  const runs: RunRow[] = [];
  try {
    const atRef = against && 'ref' in against ? await planBaseline(actor, shared, name, against) : null;
    if (atRef) runs.push(atRef);
    const baseline_id = against && 'run_id' in against ? against.run_id : (atRef?.id ?? null);

    const otherVersions: SkillVersion[][] = [];
    const warnings = await namesakeWarnings(actor, team, source.skills);
    const skills = await recordSkills(actor, source, team, true);
    for (const [index, entry] of benchmark.skills.entries()) {
      otherVersions.push(await pinOtherVersions(actor, entry, skills[index]?.name ?? '', { team, folder }));
    }
    const confirm_flips = request.confirm ?? true;
    const main = await createRun(actor, {
      ...shared,
      benchmark,
      skills,
      text: source.text,
      name,
      baseline_id,
      confirm_flips,
      against: request.against && storableLabel(request.against),
    });
    runs.push(main);
    const siblings = request.alone ? [] : siblingsOf(benchmark, skills, otherVersions, loadSettings().connectors);
    for (const { label, ...sibling } of siblings) {
      const place = { name: `${name} (${label})`, variant: label, baseline_id: main.id };
      runs.push(await createRun(actor, { ...shared, ...sibling, ...place }));
    }
    return { main, runs, warnings };
  } catch (error) {
    await discardRuns(runs);
    throw error;
  }
}
