import { shownPath } from '@/adapters/files/shown-path';
import { loadSettings } from '@/adapters/files/workspace';
import type { Base } from '@/adapters/git/changes';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { skillRoot } from '@/core/skills/skill-file';
import { authorizeAdmin } from '@/services/authorize';
import { type CheckedFinding, lintChange } from './lint-change';
import { predictRouting, type RoutingPrediction } from './predict-routing';
import { readChange } from './read-change';
import { readRepository } from './read-repository';
import { type Selection, selectBenchmarks } from './select-benchmarks';

export interface CheckedSkill {
  name: string | null;
  /** Its folder. */
  path: string;
  /** Some benchmark tests it, or tests a copy of it. */
  tested: boolean;
  changed: boolean;
}

export interface CheckPlan extends Selection {
  base: Base | null;
  skills: CheckedSkill[];
  lint: CheckedFinding[];
  routing: RoutingPrediction;
}

/** All of a check that needs no model and no database. Without `against`, everything counts as changed. */
export async function planCheck(actor: Actor, paths: string[], against?: string): Promise<CheckPlan> {
  authorizeAdmin(actor, 'read files of this machine');
  // A mistake in the settings is told once, and not for every benchmark.
  loadSettings();
  const repository = await readRepository(paths);
  const change = against === undefined ? null : await readChange(repository, against);
  const selection = await selectBenchmarks(repository, change);

  const tested = new Set(repository.benchmarks.flatMap(({ skills }) => skills));
  const testedHashes = new Set(
    repository.skills.flatMap(({ path, snapshot }) => (tested.has(path) && snapshot?.hash) || []),
  );
  const skills = repository.skills
    .filter(({ selected }) => selected)
    .map(({ path, snapshot }) => ({
      name: snapshot?.name ?? null,
      path: shownPath(skillRoot(path)),
      tested: tested.has(path) || testedHashes.has(snapshot?.hash ?? ''),
      changed: !!change?.earlierSkills.has(path) && change.earlierSkills.get(path)?.snapshot?.hash !== snapshot?.hash,
    }));
  // A check of nothing would pass for ever, as after a folder is renamed.
  if (skills.length + selection.benchmarks.length + selection.removed.length === 0) {
    const where = repository.paths.join(', ');
    throw new SkillgaugeError('not_found', `There is no skill or benchmark in ${where}, git-ignored files aside.`);
  }
  const lint = await lintChange(repository, change);
  return { ...selection, base: change?.base ?? null, skills, lint, routing: predictRouting(repository, change) };
}
