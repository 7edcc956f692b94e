import { posix, relative, resolve, sep } from 'node:path';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { envOf, type Registry } from '@/core/connectors/connector';
import { SETTINGS_FILE } from '@/core/settings/settings';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { escapeRegExp } from '@/core/text';
import { fileText, isScript } from './file-changes';

const LONGEST_PATH = 200;

/** A path within a skill in its usual spelling. With none, it is SKILL.md. */
export function skillPath(file?: string | null): string {
  return posix.normalize((file || SKILL_FILE).replaceAll('\\', '/')).normalize();
}

function newPathProblem({ files }: SkillSnapshot, path: string): string | null {
  const parts = path.split('/');
  if (path.startsWith('/') || /^(?:[a-z]:|[~$])/i.test(path) || parts.includes('..'))
    return "it lies outside the skill's folder";
  if (parts.some((part) => part.startsWith('.'))) return 'dotfiles are not part of a skill';
  if (
    path.length > LONGEST_PATH ||
    !parts.every((part) => /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .+@-]*(?<![ .])$/u.test(part))
  )
    return `a new file's path has up to ${LONGEST_PATH} letters, digits, spaces and "_.+@-/"`;
  // Many file systems ignore case.
  const folder = (name: string): string => `${name.toLowerCase()}/`;
  const twin = files.find(
    (file) => folder(file.path).startsWith(folder(path)) || folder(path).startsWith(folder(file.path)),
  );
  if (twin) return `its name clashes with ${twin.path}`;
  const setsUp = [SKILL_FILE, SETTINGS_FILE, 'CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'node_modules'];
  const special = setsUp.find((name) => parts.some((part) => part.toLowerCase() === name.toLowerCase()));
  return special ? `other programs load a ${special} unasked` : null;
}

/** Why no edit may change or add a file of this name; null if one may. */
export function pathProblem(skill: SkillSnapshot, path: string): string | null {
  const text = fileText(skill, path);
  if (text === undefined) return newPathProblem(skill, path);
  return text === null ? 'it is not UTF-8 text' : null;
}

/** Says why a file of the skill is closed to edits, or gives null. */
export type Reserved = (path: string) => string | null;

function namesWord(text: string, word: string): boolean {
  return new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`).test(text);
}

/** A module is imported without its extension, and a package by its folder. */
function refersTo(code: string, path: string): boolean {
  const { base, name, dir } = posix.parse(path);
  if (namesWord(code, base)) return true;
  const imports = isScript(path, '') ? code.match(/(?:\b(?:import|from|require|source)\b|(?<=\s)-m\s).*/g) : null;
  const module = /^(?:index|__init__|__main__)$/.test(name) ? posix.basename(dir) || name : name;
  return imports !== null && namesWord(imports.join('\n'), module);
}

/**
 * What running these files of a skill depends on: the files that they name, however indirectly, and any new script
 * beside them or in `folders`, which could be loaded in place of a library.
 */
function dependedOn(skill: SkillSnapshot, entries: string[], folders: string[] = []): (path: string) => boolean {
  const paths = skill.files.map(({ path }) => path).filter((path) => path !== SKILL_FILE);
  const [reached, beside] = [new Set(entries), new Set(folders)];
  for (const entry of reached) {
    const code = fileText(skill, entry) ?? '';
    if (!isScript(entry, code)) continue;
    beside.add(posix.dirname(entry));
    for (const path of paths) if (!reached.has(path) && refersTo(code, path)) reached.add(path);
  }
  return (path) =>
    reached.has(path) ||
    (!paths.includes(path) && isScript(path, '') && beside.has(posix.dirname(path.replace(/\/__init__\.py$/, ''))));
}

/** A benchmark's use of a skill. The paths are absolute. */
export interface SkillUse<Settings = Benchmark> {
  benchmark: Settings;
  /** The benchmark's. */
  folder: string;
  /** The skill's folder. */
  home: string;
}

/** Relative to the skill's folder, which is `.`; null outside it. */
function inSkill(home: string, path: string): string | null {
  const inside = relative(home, path).replaceAll(sep, '/') || '.';
  return /^(?:\.\.(?:\/|$)|[a-z]:)/i.test(inside) ? null : inside;
}

export function assertedCommands({ prompts }: Benchmark): string[] {
  return [
    ...new Set(prompts.flatMap(({ asserts }) => asserts.flatMap((one) => (one.type === 'command' ? one.run : [])))),
  ];
}

const REACHES_SKILLS = /SKILLS_DIR|\bskills\//;
const UNIT_TEST =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__)\/|test_[^/]*$|[^/]*[._](?:test|spec)\.\w+$|conftest\.py$|pytest\.ini$|tox\.ini$|pyproject\.toml$|package\.json$|makefile$)/i;

/** The files by which a benchmark judges the skill. `verifiers` are the texts of the files that its assertions run. */
export function testFiles(skill: SkillSnapshot, { benchmark, folder, home }: SkillUse, verifiers: string[]): Reserved {
  const copied = copiesOf(benchmark).flatMap(({ from }) => inSkill(home, resolve(folder, from)) ?? []);
  const checks = [...assertedCommands(benchmark), ...verifiers];
  // A `setup` may copy a script out of the skill for the assertions.
  const isCopiedOut = [benchmark, ...benchmark.prompts].some(({ setup = '' }) => REACHES_SKILLS.test(setup));
  const code = checks.filter((text) => isCopiedOut || REACHES_SKILLS.test(text)).join('\n');
  const named = code === '' ? [] : skill.files.map(({ path }) => path).filter((path) => refersTo(code, path));
  const isRun = dependedOn(skill, named);
  return (path) => {
    if (copied.some((from) => `${path}/`.startsWith(`${from}/`)))
      return 'it is a file of the benchmark that tests the edit';
    return isRun(path) || (code !== '' && UNIT_TEST.test(path))
      ? 'an assertion of the benchmark runs it or depends on it, so the edit could change its own test. To have it fixed, let the agent run it, and assert on what it made'
      : null;
  };
}

/** What a folder runs when it is given to a program, or is its working directory. */
const ENTRY_POINT = /^(?:package\.json|pyproject\.toml|(?:index|main|__main__)\.\w+|makefile)$/i;

/**
 * The files that connectors and `command` agents start. They start from the disk, so no trial can test an edit of one,
 * and most connectors run outside the sandbox.
 */
export function programFiles(
  skill: SkillSnapshot,
  { benchmark: { connectors, agent }, folder, home }: SkillUse<Pick<Benchmark, 'connectors' | 'agent'>>,
  workspace: { folder: string; connectors: Registry },
): Reserved {
  const servers = [
    ...Object.values(workspace.connectors).map((connector) => ({ connector, from: workspace.folder })),
    ...connectors.flatMap(({ connector }) => (connector ? { connector, from: folder } : [])),
  ];
  const programs = servers.flatMap(({ connector, from }) => {
    const { command, args = [], cwd = '.' } = connector;
    return command ? { line: [command, ...args, ...Object.values(envOf(connector))], cwd: resolve(from, cwd) } : [];
  });
  if (typeof agent === 'object') programs.push({ line: agent.command, cwd: folder });

  const paths = skill.files.map(({ path }) => path);
  const uses = programs.map(({ line, cwd }) => {
    const words = ['.', ...line, ...line.flatMap((word) => word.split(/[\s=:;&|"']+/))];
    const places = words.flatMap((word) => inSkill(home, resolve(cwd, word)) ?? []);
    const isEntry = (path: string): boolean =>
      places.includes(path) ||
      (places.includes(posix.dirname(path)) &&
        (ENTRY_POINT.test(posix.basename(path)) || refersTo(line.join(' '), path))) ||
      (inSkill(home, cwd) !== null && line.includes('-m') && refersTo(line.join(' '), path));
    return dependedOn(skill, paths.filter(isEntry), places);
  });
  return (path) =>
    uses.some((isUsed) => isUsed(path))
      ? "a connector or an agent's command loads it from the disk, where no edit is tested. Change it in your repository"
      : null;
}
