import { dirname, resolve } from 'node:path';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { isEvalsFile } from '@/core/benchmarks/evals';
import { checkBenchmarkSize, parseBenchmark } from '@/core/benchmarks/parse-benchmark';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import { textOf } from '@/core/skills/skill-file';
import { rejectAt } from '@/core/yaml/reject-at';
import { readEvalsFile } from './evals-file';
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
  const text = textOf(await tree.read(entry));
  if (text === null)
    throw new SkillgaugeError('invalid', `${file} is not UTF-8 text. Save it as UTF-8, with no NUL characters.`);
  return text;
}
