import { posix, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { realPlace } from '@/adapters/files/file-owners';
import type { LocatedSkill } from '@/adapters/files/skill-folder';
import { loadSettings } from '@/adapters/files/workspace';
import { findBenchmarkFiles } from '@/adapters/files/workspace-benchmarks';
import { whyUnwritable } from '@/adapters/files/write-skill';
import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { isSkillgaugeError } from '@/core/errors';
import {
  assertedCommands,
  programFiles,
  type Reserved,
  type SkillUse,
  testFiles,
} from '@/core/proposals/editable-files';
import { mayNotEdit } from '@/core/proposals/edits';
import { changedTexts } from '@/core/proposals/file-changes';
import { withoutAnswers } from '@/core/runs/test-files';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, skillRoot, textOf } from '@/core/skills/skill-file';
import { loadInputFiles } from '@/services/runs/input-files';
import { loadSpec, type RunRow } from '@/services/runs/run-rows';
import { checkoutOf } from './checkout';

/** Where an edit is tested. `benchmark` is the run's own, or its file as it is now. */
export interface TestSite {
  run: RunRow;
  benchmark: Benchmark;
}

async function useIn({ run, benchmark }: TestSite, skill: string): Promise<SkillUse & { file: string }> {
  const { folder, benchmark: pinned } = await loadSpec(run);
  const file = resolve(folder, pinned.skills[run.skills.findIndex(({ name }) => name === skill)]?.path ?? '');
  return { benchmark, folder, file, home: skillRoot(file) };
}

/** A version as the benchmark's trials get it: without the verifiers that may lie in its folder. */
export async function asTested<Skill extends SkillSnapshot>(site: TestSite, skill: Skill): Promise<Skill> {
  const { benchmark, folder, file } = await useIn(site, skill.name);
  const alone = { ...benchmark, skills: [{ path: file, env: [], examples: [], versions: [] }] };
  return { ...skill, files: withoutAnswers([skill], { benchmark: alone, folder })[0]?.files ?? [] };
}

/** The texts of the benchmark's own files that its assertions bring along or name. */
async function verifierTexts(run: RunRow): Promise<string[]> {
  const { benchmark } = await loadSpec(run);
  const said = assertedCommands(benchmark).join('\n');
  if (said === '') return [];
  const hashes = copiesOf(benchmark).flatMap(({ from, is_verifier }) =>
    (benchmark.pinned_files?.[from] ?? []).flatMap(({ path, hash }) =>
      is_verifier || said.includes(posix.basename(path || from)) ? hash : [],
    ),
  );
  const contents = await loadInputFiles(run.team, benchmark);
  return [...new Set(hashes)].flatMap((hash) => textOf(contents.get(hash) ?? new Uint8Array()) ?? []);
}

function firstRefusal(paths: string[], rules: Reserved[]): string | null {
  for (const path of paths) {
    const reason = rules.map((rule) => rule(path)).find(Boolean);
    if (reason) return mayNotEdit(path, reason);
  }
  return null;
}

function otherFiles(base: SkillSnapshot, next: SkillSnapshot): string[] {
  return changedTexts(base, next).flatMap(({ path }) => (path === SKILL_FILE ? [] : path));
}

/** The rules that depend on what surrounds a skill: its benchmark, the connectors and the disk. Null if it may be tried. */
export async function checkSurroundings(
  actor: Actor,
  site: TestSite,
  base: SkillSnapshot,
  next: SkillSnapshot,
): Promise<string | null> {
  const [before, after] = [await asTested(site, base), await asTested(site, next)];
  const hidden = new Set(base.files.filter((file) => !before.files.includes(file)).map(({ path }) => path));
  if (after.files.some(({ path }) => hidden.has(path)))
    return 'The edit names a file by which the benchmark judges, which would hand it to the agent.';
  const paths = otherFiles(base, next);
  if (paths.length === 0) return null;

  const use = await useIn(site, base.name);
  const workspace = { folder: workspaceRoot(), connectors: loadSettings().connectors };
  const rules = [testFiles(base, use, await verifierTexts(site.run)), programFiles(base, use, workspace)];
  const { id: run_id, team } = site.run;
  // What is wrong with the folder itself is no fault of the edit, and approval says so.
  const checkout = await checkoutOf(actor, { run_id, team, skill: base.name }).catch((error: unknown) => {
    if (isSkillgaugeError(error)) return null;
    throw error;
  });
  const unwritable = checkout && (await whyUnwritable(checkout, next, paths));
  return firstRefusal(paths, rules) ?? (unwritable && mayNotEdit(unwritable.path, unwritable.reason));
}

/**
 * Why a tested edit may not be written after all: the folder no longer takes it, or another benchmark's connector would
 * run it on this machine. Whoever is at the command line can write to the workspace anyway, and so may do the latter.
 */
export async function checkWrite(actor: Actor, checkout: LocatedSkill, next: SkillSnapshot): Promise<string | null> {
  const { path, snapshot } = checkout;
  const paths = otherFiles(snapshot, next);
  const unwritable = await whyUnwritable(checkout, next, paths);
  if (unwritable) return mayNotEdit(unwritable.path, unwritable.reason);
  if (paths.length === 0 || actor.kind === 'local') return null;
  const home = await realPlace(skillRoot(path));
  const workspace = { folder: await realPlace('.'), connectors: loadSettings().connectors };
  const rules = [programFiles(snapshot, { benchmark: { connectors: [] }, folder: home, home }, workspace)];
  for (const found of await findBenchmarkFiles()) {
    const source = await readBenchmarkFile(resolve(workspaceRoot(), found.path)).catch(() => null);
    const folder = await realPlace(posix.dirname(found.path));
    if (source) rules.push(programFiles(snapshot, { benchmark: source.benchmark, folder, home }, workspace));
  }
  return firstRefusal(paths, rules);
}
