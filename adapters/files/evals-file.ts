import { dirname, join, relative, resolve } from 'node:path';
import { defaultModel } from '@/adapters/models/endpoint';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { evalsToBenchmark, ownSkillFolder, readEvals } from '@/core/benchmarks/evals';
import { SkillgaugeError } from '@/core/errors';
import { NO_MODEL } from '@/core/models/default-model';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { isBelow } from './containment';
import type { FileTree } from './file-tree';
import { shownPath } from './shown-path';

/** An evals.json as a benchmark, with the skills and input files that its cases name looked up. */
export async function readEvalsFile(tree: FileTree, path: string, text: string): Promise<Benchmark> {
  const file = shownPath(path) + tree.suffix;
  const parsed = readEvals(text, file);
  const folder = dirname(path);
  const skill_paths = new Map<string, string>();
  const own = resolve(folder, ownSkillFolder(path));
  for (const { skill, files } of parsed.evals) {
    if (skill !== undefined && !skill_paths.has(skill))
      skill_paths.set(skill, await findSkill(tree, folder, skill, file));
    for (const name of files ?? []) await checkInputFile(tree, own, name, file);
  }
  const skills = [own, ...[...skill_paths.values()].map((skill) => resolve(folder, skill))];
  const found = await Promise.all(
    skills.map(async (skill) => (await tree.find(join(skill, SKILL_FILE))) && tree.find(join(skill, 'scripts'))),
  );
  return evalsToBenchmark(parsed, path, defaultModel() ?? NO_MODEL, { skill_paths, has_scripts: found.some(Boolean) });
}

/** A case's `skill` is a name, or a path from the root of its repository, which may be any folder above the file. */
async function findSkill(tree: FileTree, folder: string, skill: string, file: string): Promise<string> {
  for (let above = folder; ; above = dirname(above)) {
    for (const candidate of [join(above, skill), join(above, 'skills', skill)]) {
      if (await tree.find(join(candidate, SKILL_FILE))) return relative(folder, candidate) || '.';
    }
    if (above === dirname(above)) {
      throw new SkillgaugeError(
        'not_found',
        `${file}: no folder above this file has ${skill}/${SKILL_FILE}, which a case names.`,
      );
    }
  }
}

async function checkInputFile(tree: FileTree, skillFolder: string, name: string, file: string): Promise<void> {
  const [root, entry] = [await tree.find(skillFolder), await tree.find(join(skillFolder, name.replaceAll('\\', '/')))];
  if (root === null || entry === null || !isBelow(entry.real, root.real)) {
    throw new SkillgaugeError('not_found', `${file}: the input file "${name}" is not in ${shownPath(skillFolder)}.`);
  }
}
