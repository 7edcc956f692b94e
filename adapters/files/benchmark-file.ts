import { dirname, join, relative, resolve } from 'node:path';
import { defaultModel } from '@/adapters/models/endpoint';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { evalsToBenchmark, isEvalsFile, ownSkillFolder, readEvals } from '@/core/benchmarks/evals';
import { utf16Text } from '@/core/benchmarks/is-benchmark-file';
import { checkBenchmarkSize, parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import { NO_MODEL } from '@/core/models/default-model';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { rejectAt } from '@/core/yaml/reject-at';
import { isBelow } from './containment';
import { diskTree, type FileTree } from './file-tree';
import { shownPath } from './shown-path';
import { type LocatedSkill, readSkill } from './skill-folder';

export interface BenchmarkFile {
  /** Absolute, and in `tree`. */
  path: string;
  tree: FileTree;
  text: string;
  benchmark: Benchmark;
  /** In the order of `benchmark.skills`. */
  skills: LocatedSkill[];
}

/** A benchmark file or an evals.json, with the skills that it names. */
export async function readBenchmarkFile(path: string, tree: FileTree = diskTree): Promise<BenchmarkFile> {
  const absolute = resolve(path);
  const file = shownPath(absolute) + tree.suffix;
  const text = await readText(tree, absolute, file);
  const evals = isEvalsFile(text, absolute);
  const benchmark = evals ? await readEvalsFile(tree, absolute, text) : await parseBenchmark(text, file);

  const skills: LocatedSkill[] = [];
  for (const [index, entry] of benchmark.skills.entries()) {
    try {
      const skill = await readSkill(tree, resolve(dirname(absolute), entry.path), entry.name);
      if (skills.some(({ snapshot }) => snapshot.name === skill.snapshot.name)) {
        const fix = 'Give one another "name", or list it under the "versions" of the first.';
        throw new SkillgaugeError('invalid', `Two skills are named "${skill.snapshot.name}". ${fix}`);
      }
      skills.push(skill);
    } catch (error) {
      if (evals || !isSkillgaugeError(error)) throw error;
      const hint = error.code === 'not_found' ? ' Paths are relative to the benchmark file.' : '';
      rejectAt(text, file, [{ path: ['skills', index, 'path'], message: messageOf(error) + hint }]);
    }
  }
  return { path: absolute, tree, text, benchmark, skills };
}

async function readText(tree: FileTree, path: string, file: string): Promise<string> {
  const entry = await tree.find(path);
  if (entry === null) throw new SkillgaugeError('not_found', `There is no benchmark file ${file}.`);
  if (entry.kind === 'folder')
    throw new SkillgaugeError('invalid', `${file} is a folder. Name a benchmark file in it.`);
  checkBenchmarkSize(entry.size, file);
  const content = await tree.read(entry);
  const text = utf16Text(path, content) ?? textOf(content);
  if (text === null)
    throw new SkillgaugeError('invalid', `${file} is not UTF-8 text. Save it as UTF-8, with no NUL characters.`);
  return text;
}

/** An evals.json as a benchmark, with the skills and input files that its cases name looked up. */
async function readEvalsFile(tree: FileTree, path: string, text: string): Promise<Benchmark> {
  const file = shownPath(path) + tree.suffix;
  const parsed = readEvals(text, file);
  const folder = dirname(path);
  const skill_paths = new Map<string, string>();
  const names = new Map<string, string>();
  const isAboutOwn = parsed.evals.some(({ skill }) => skill === undefined);
  const own_path = isAboutOwn ? await findOwnSkill(tree, path) : ownSkillFolder(path);
  const own = resolve(folder, own_path);
  for (const { skill, files, should_trigger } of parsed.evals) {
    if (skill !== undefined && !skill_paths.has(skill))
      skill_paths.set(skill, await findSkill(tree, folder, skill, file));
    for (const name of files ?? []) await checkInputFile(tree, own, name, file);
    const about = skill_paths.get(skill ?? '') ?? own_path;
    if (typeof should_trigger === 'boolean' && !names.has(about))
      names.set(about, (await readSkill(tree, resolve(folder, about))).snapshot.name);
  }
  const skills = [own, ...[...skill_paths.values()].map((skill) => resolve(folder, skill))];
  const found = await Promise.all(
    skills.map(async (skill) => (await tree.find(join(skill, SKILL_FILE))) && tree.find(join(skill, 'scripts'))),
  );
  const surroundings = { skill_paths, own_path, names, has_scripts: found.some(Boolean) };
  return evalsToBenchmark(parsed, path, defaultModel() ?? NO_MODEL, surroundings);
}

/** The skill that a file lies in, relative to the file. skill-creator also keeps files beside a skill, in `NAME-workspace`. */
async function findOwnSkill(tree: FileTree, path: string): Promise<string> {
  const folder = dirname(path);
  const candidates = [resolve(folder, ownSkillFolder(path))];
  for (let above = folder; above !== dirname(above); above = dirname(above))
    candidates.push(above.replace(/-workspace$/, ''));
  for (const candidate of candidates)
    if (await tree.find(join(candidate, SKILL_FILE))) return relative(folder, candidate) || '.';
  const fix = `Move it into the skill's folder, beside ${SKILL_FILE} or under evals/.`;
  throw new SkillgaugeError('not_found', `${shownPath(path)}${tree.suffix} is not inside a skill. ${fix}`);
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
