// Which files a connector or a command agent reads cannot be known. So every change counts, except those that plainly
// belong to something else: other skills, tests and the repository's documentation.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import type { BenchmarkFile } from '@/adapters/files/benchmark-file';
import { destination, isBelow, isWithin } from '@/adapters/files/containment';
import { loadSettings } from '@/adapters/files/workspace';
import { isNamedInCode } from '@/adapters/git/changes';
import { isStoodInFor } from '@/core/benchmarks/plan-tools';
import { needsSandbox } from '@/core/benchmarks/trial-folder';
import { envOf } from '@/core/connectors/connector';
import { SETTINGS_FILE } from '@/core/settings/settings';
import { SKILL_FILE, skillRoot } from '@/core/skills/skill-file';
import type { Change } from './read-change';
import { inputPathsOf, type Repository } from './read-repository';

const DOCUMENTATION =
  /^(?:\.github\/(?:workflows|ISSUE_TEMPLATE)\/.*|docs\/.*\.(?:md|png|svg)|(?:readme|changelog|licen[cs]e|contributing|codeowners)(?:\.\w+)?|\.gitignore)$/i;

interface Program {
  /** Its command, its arguments and the values of its variables. */
  words: string[];
  cwd: string;
}

function programsOf({ benchmark, path }: BenchmarkFile): Program[] {
  const { connectors, sandbox } = loadSettings();
  const mocks = [...benchmark.mocks, ...benchmark.prompts.flatMap((prompt) => prompt.mocks)];
  const servers = benchmark.connectors.flatMap(({ name, connector }) => {
    const server = connector ?? connectors[name] ?? {};
    if (server.command === undefined || isStoodInFor(name, mocks)) return [];
    const words = [server.command, ...(server.args ?? []), ...Object.values(envOf(server))];
    const cwd = resolve(connector ? dirname(path) : workspaceRoot(), server.cwd ?? '.');
    return { words: server.cwd === undefined || server.cwd === '.' ? words : [...words, '.'], cwd };
  });
  const agents = [benchmark.agent ?? [], benchmark.agents ?? []]
    .flat()
    .flatMap((agent) => (typeof agent === 'object' ? { words: agent.command, cwd: dirname(path) } : []));
  const isLent = sandbox.programs.length > 0 && needsSandbox(benchmark, connectors);
  return [...servers, ...agents, ...(isLent ? [{ words: sandbox.programs, cwd: workspaceRoot() }] : [])];
}

/** The files and folders that a program's words name, also as in `--data=./docs` or `sh -c "node server.js"`. */
function pathsNamedBy({ words, cwd }: Program): string[] {
  return words
    .flatMap((word) => [word, ...word.split(/[\s="';]+/)])
    .flatMap((word) => (word !== '' && existsSync(resolve(cwd, word)) ? realpathSync(resolve(cwd, word)) : []));
}

export interface ProgramChanges {
  /** A changed file that any program of the repository may depend on. */
  anyCode(): Promise<string | undefined>;
  /** A changed file that one of this benchmark's programs may depend on. */
  reaching(source: BenchmarkFile): Promise<string | undefined>;
}

export function programChanges({ skills, benchmarks, tree }: Repository, change: Change): ProgramChanges {
  const { root, paths } = change;
  const inRoot = (path: string): string => relative(root, path).replaceAll(sep, '/');
  const changedSkills = paths.map(({ path }) => path).filter((path) => basename(path) === SKILL_FILE);
  const skillFolders = [...new Set([...skills.map(({ path }) => path), ...changedSkills].map(skillRoot))].filter(
    (folder) => isBelow(folder, root),
  );
  const tests = new Set([...benchmarks.map(({ path }) => path), ...change.lostBenchmarks.keys()]);

  async function findCode(): Promise<string | undefined> {
    const settings = join(await destination(workspaceRoot()), SETTINGS_FILE);
    const inputs = benchmarks
      .flatMap(({ path, source }) =>
        source ? inputPathsOf(source).filter((input) => isBelow(input, dirname(path))) : [],
      )
      .filter((input) => /(?:^|\/)(?:fixtures?|inputs?|checks|evals|tests?)(?:\/|$)/.test(inRoot(input)));
    const owners = new Map<string, string>();
    for (const { path, is_new } of paths) {
      if (path === settings || tests.has(path) || DOCUMENTATION.test(inRoot(path))) continue;
      // This is how a report looks while the check goes on, as with `> check.json`.
      if (is_new && /\.(jsonl?|xml|txt|log)$/i.test(path) && (await tree.find(path))?.size === 0) continue;
      const owner = [...skillFolders, ...inputs].find((folder) => path === folder || isBelow(path, folder));
      if (owner === undefined) return path;
      if (!owners.has(owner)) owners.set(owner, path);
    }
    // A server may still import a skill's script, or serve another benchmark's data.
    for (const [owner, path] of owners)
      if (await isNamedInCode(root, [inRoot(owner).split('/').slice(-2).join('/')], inRoot(owner))) return path;
    // Or it may serve the documentation. The bare word would match every link to someone else's.
    const page = change.at(join(root, 'docs'));
    return page && (await isNamedInCode(root, ['"docs', "'docs", './docs'], 'docs')) ? page : undefined;
  }

  let code: Promise<string | undefined> | undefined;
  const anyCode = (): Promise<string | undefined> => (code ??= findCode());

  async function reaching(source: BenchmarkFile): Promise<string | undefined> {
    const programs = paths.length > 0 ? programsOf(source) : [];
    if (programs.length === 0) return undefined;
    for (const named of programs.flatMap(pathsNamedBy).filter((path) => isWithin(path, root))) {
      // A program reads what lies beside it, unless that folder holds the skills as well.
      const home = skillFolders.find((folder) => isBelow(named, folder)) ?? dirname(named);
      const isOwnFolder = statSync(named).isFile() && !skillFolders.some((folder) => isBelow(folder, home));
      const changed = change.at(named) ?? (isOwnFolder ? change.at(home) : undefined);
      if (changed) return changed;
    }
    return anyCode();
  }

  return { anyCode, reaching };
}
