import { mkdir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { workspaceRoot } from '@/adapters/env';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { readBenchmarkFile } from './benchmark-file';
import { destination } from './containment';
import { shownPath } from './shown-path';
import { benchmarkInWorkspace } from './workspace-benchmarks';

export interface BenchmarkTarget {
  /** With links resolved. */
  file: string;
  /** Relative to the workspace. */
  path: string;
  /** Null for a file that is not there yet. A byte order mark is part of it. */
  text: string | null;
  /** The names of the skills that it lists. */
  skills: string[];
}

/** Dot folders hold CI workflows and other tools' settings, where a YAML file would be more than data. */
const OFF_LIMITS = /(?:^|[\\/])(?:\.|node_modules[\\/]|skillgauge\.ya?ml$)|\p{Cc}/iu;

/** The benchmark, present or new, that a path which came over the network may be written to. */
export async function benchmarkTarget(given: string): Promise<BenchmarkTarget> {
  const root = await realpath(workspaceRoot());
  const file = await destination(resolve(root, given));
  const path = shownPath(file, root);
  if (isAbsolute(path) || OFF_LIMITS.test(path) || !/\.ya?ml$/.test(path)) {
    const rule = 'Name a .yaml file inside the workspace and outside its dot folders, such as benchmarks/traffic.yaml.';
    throw new SkillgaugeError('invalid', `A benchmark cannot be written to "${given}". ${rule}`);
  }
  if (!(await stat(file).catch(() => null))) return { file, path, text: null, skills: [] };
  const { skills } = await readBenchmarkFile(await benchmarkInWorkspace(path));
  return { file, path, text: await readFile(file, 'utf8'), skills: skills.map(({ snapshot }) => snapshot.name) };
}

export async function writeBenchmark({ file, path, text: before }: BenchmarkTarget, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await (before === null ? writeFile(file, text, { flag: 'wx' }) : writeFileAtomic(file, text));
  } catch (error) {
    throw new SkillgaugeError('invalid', `Cannot write ${path}: ${messageOf(error)}`);
  }
}
