import { relative, resolve, sep } from 'node:path';
import { isResultFile } from '@/core/benchmarks/is-benchmark-file';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { isSkillgaugeError } from '@/core/errors';
import { asArray, asObject } from '@/core/json';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, skillRoot } from '@/core/skills/skill-file';
import { escapeRegExp } from '@/core/text';
import { parseYaml } from '@/core/yaml/parse-yaml';
import type { RunSpec } from './run';

/** A file or folder that a benchmark brings into its trials. */
export interface TestPath {
  /** As written, relative to the benchmark. */
  path: string;
  /** Named by a `command` assertion, and not by `files`. */
  verifier: boolean;
}

function pathsIn(value: unknown, verifier: boolean): TestPath[] {
  const { files, prompts, turns, asserts, common_asserts } = asObject(value);
  const below = (lists: unknown[], isAssertion: boolean): TestPath[] =>
    lists.flatMap(asArray).flatMap((item) => pathsIn(item, isAssertion));
  return [
    ...[files].flat().flatMap((entry) => {
      const path = asObject(entry).from ?? entry;
      return typeof path === 'string' ? { path: path.replaceAll('\\', '/'), verifier } : [];
    }),
    ...below([prompts, turns], false),
    ...below([asserts, common_asserts], true),
  ];
}

/** Read without the schema, so that a mistake elsewhere in the benchmark exposes none of them. */
export function testPathsOf(benchmarkText: string): TestPath[] {
  if (!benchmarkText.includes('files')) return [];
  try {
    return pathsIn(parseYaml(benchmarkText, '').value, false);
  } catch (error) {
    if (isSkillgaugeError(error)) return [];
    throw error;
  }
}

/** Whether a text names this path, and not a longer one. A folder's path ends with a slash. */
function names(text: string, path: string): boolean {
  const literal = escapeRegExp(path);
  return new RegExp(`(?<![\\w.-])${literal}${path.endsWith('/') ? '' : '(?![\\w/-]|\\.\\w)'}`).test(text);
}

/**
 * Whether SKILL.md refers to a file that a benchmark brings in through `named`. Both paths are relative to the skill.
 * A folder of inputs counts as a whole, since a script needs its neighbours; of a verifier's, only the very file does.
 */
export function refersTo(skillText: string, file: string, named: TestPath): boolean {
  return names(skillText, file) || (!named.verifier && names(skillText, `${named.path}/`));
}

/**
 * A run's skills as its trials get them. A version may still hold the verifier of a benchmark that lies outside the
 * skill's folder, and one that 0.1.0 stored may hold results.
 */
export function withoutAnswers(
  skills: SkillSnapshot[],
  { benchmark, folder }: Pick<RunSpec, 'benchmark' | 'folder'>,
): SkillSnapshot[] {
  const verifiers = new Set(copiesOf(benchmark).flatMap(({ from, is_verifier }) => (is_verifier ? from : [])));
  return skills.map((skill, index) => {
    const home = skillRoot(resolve(folder, benchmark.skills[index]?.path ?? ''));
    const paths = [...verifiers].map((from) => relative(home, resolve(folder, from)).replaceAll(sep, '/'));
    const isVerifier = (file: string): boolean =>
      paths.some((path) => `${file}/`.startsWith(`${path}/`)) && !names(skill.text, file);
    const files = skill.files.filter(
      ({ path, content }) => path === SKILL_FILE || !(isVerifier(path) || isResultFile(path, content)),
    );
    return { ...skill, files };
  });
}
