import { resolve } from 'node:path';
import { type BenchmarkFile, readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { loadSettings } from '@/adapters/files/workspace';
import { benchmarkInWorkspace, noSuchFile } from '@/adapters/files/workspace-benchmarks';
import type { Actor } from '@/core/access/actor';
import type { RunSpec } from '@/core/runs/run';
import { ownerOf, ownersOf } from '@/services/access/file-owners';
import { assertOpenTo, assertSkillOpenTo } from '@/services/access/ownership';
import { assertMayRun, mayUseUnowned } from '@/services/access/unowned-benchmarks';
import { authorize, may, mayAnywhere } from '@/services/authorize';
import { teamNamed } from '@/services/team-named';
import { storedPathOf } from './ensure-benchmark';

function hasOwners(): boolean {
  return Object.keys(loadSettings().teams).length > 0;
}

/** A benchmark that no team owns goes with its skills. */
async function ownerOfBenchmark(file: string): Promise<string | null> {
  if (!hasOwners()) return null;
  const own = await ownerOf(file);
  if (own !== null) return own;
  const { skills } = await readBenchmarkFile(file);
  return (await ownersOf(skills.map(({ path }) => path))).find((owner) => owner !== null) ?? null;
}

/** The team that work on a benchmark file lands in: the one named, else the file's owner, else the actor's. */
export async function teamOfBenchmark(actor: Actor, file: string, named?: string): Promise<string> {
  const owner = named === undefined ? await ownerOfBenchmark(file) : null;
  const team = await teamNamed(actor, named ?? (owner !== null && may(actor, 'read', owner) ? owner : actor.team));
  authorize(actor, 'change', team);
  return team;
}

/** Refuses a file, or any of its skills, that belongs to another team. */
export async function readBenchmarkFor(actor: Actor, team: string, file: string): Promise<BenchmarkFile> {
  await assertOpenTo(actor, team, [file]);
  const source = await readBenchmarkFile(file);
  for (const skill of source.skills) await assertSkillOpenTo(actor, team, skill);
  return source;
}

/** Refuses a file that is another team's, or that has no owner and needs one. */
export async function assertRunnable(actor: Actor, team: string, file: string): Promise<void> {
  if (await mayUseUnowned(actor)) return;
  const { benchmark, skills } = await readBenchmarkFor(actor, team, file);
  await assertMayRun(actor, team, benchmark, [file, ...skills.map(({ path }) => path)]);
}

/** The same for what a team has pinned from a file, whose owner may have changed since. */
export async function assertStillOpen(
  actor: Actor,
  run: Pick<RunSpec, 'benchmark' | 'folder'> & { team: string; benchmark_id?: string | null },
): Promise<void> {
  if (!run.benchmark_id) return;
  const skills = run.benchmark.skills.map(({ path }) => resolve(run.folder, path));
  const paths = [(await storedPathOf(run.benchmark_id)) ?? run.folder, ...skills];
  if (hasOwners()) for (const path of paths) await assertOpenTo(actor, run.team, [path]);
  await assertMayRun(actor, run.team, run.benchmark, paths);
}

/** The file for a path that came over the network. All in another team's folder is as absent as what is not there. */
export async function visibleBenchmark(actor: Actor, path: string): Promise<string> {
  const owner = await ownerOf(path);
  if (owner !== null && !may(actor, 'read', owner)) throw noSuchFile(path);
  return benchmarkInWorkspace(path);
}

/** The same for work that is to be started, with the team that it lands in. */
export async function benchmarkToRun(
  actor: Actor,
  path: string,
  named?: string,
): Promise<{ file: string; team: string }> {
  // Before the disk is touched, so that whoever may start nothing cannot probe it.
  if (named !== undefined || !mayAnywhere(actor, 'change'))
    authorize(actor, 'change', named && (await teamNamed(actor, named)));
  const file = await visibleBenchmark(actor, path);
  const team = await teamOfBenchmark(actor, file, named);
  await assertRunnable(actor, team, file);
  return { file, team };
}
