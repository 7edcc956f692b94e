import { basename, join } from 'node:path';
import type { ClientName } from '@/adapters/clients/client-folders';
import { backUpFolder, compareFolder, skillsFolder, writeFolder } from '@/adapters/files/install-folder';
import { shownPath } from '@/adapters/files/shown-path';
import { withFetchedCommit, withoutCredentials } from '@/adapters/git/fetch-commit';
import { openRepository } from '@/adapters/git/repository-skills';
import type { Actor } from '@/core/access/actor';
import { isBenchmarkFile } from '@/core/benchmarks/is-benchmark-file';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { parseGitSource } from '@/core/skills/git-source';
import type { SkillFile, SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { validName } from '@/core/skills/skill-name';
import { snapshotOf } from '@/core/skills/snapshot';
import { authorizeAdmin } from '@/services/authorize';
import { withTeamNamed } from '@/services/team-named';
import { type AddReport, addSkills } from './add-skills';

export interface InstallOptions {
  agent?: ClientName;
  ref?: string;
  /** Names, or folders of the repository. By default, every skill. */
  skill?: string[];
  team?: string;
  force?: boolean;
  /** A benchmark in the workspace can carry a schedule, and so run by itself. They are therefore left out unless asked for. */
  benchmarks?: boolean;
}

interface Copied {
  /** Where the folder that it replaced is kept. */
  backup: string | null;
  /** The paths of its benchmarks, if they were left out. */
  left_out: string[];
}

/** Makes `target` hold a skill's files. A folder that differs is replaced only with `force`. */
async function copySkill(actor: Actor, target: string, all: SkillFile[], options: InstallOptions): Promise<Copied> {
  const tests = options.benchmarks ? [] : all.filter(({ path, content }) => isBenchmarkFile(basename(path), content));
  const files = all.filter((file) => !tests.includes(file));
  const state = await compareFolder(target, files);
  let backup: string | null = null;
  if (state === 'different') {
    if (!options.force)
      throw new Error(`${shownPath(target)} exists and differs. Pass --force to replace it; a copy is kept.`);
    backup = await backUpFolder(target);
    // What was there stays in the history, if it was a skill at all.
    await addSkills(actor, [target], { team: options.team }).catch(() => {});
  }
  if (state !== 'same') await writeFolder(target, files, state === 'different');
  return { backup, left_out: tests.map(({ path }) => path) };
}

export interface InstallReport extends AddReport {
  commit: string;
  replaced: { path: string; backup: string }[];
  benchmarks_left_out: string[];
}

/** Copies a repository's skills into the workspace or an agent's folder, and records them. Nothing of it is run. */
export async function installSkills(actor: Actor, url: string, options: InstallOptions = {}): Promise<InstallReport> {
  authorizeAdmin(actor, 'install skills on this machine');
  const source = parseGitSource(url, options.ref);
  const { team, skill: wanted = [] } = await withTeamNamed(actor, options);
  const shownUrl = withoutCredentials(source.url);

  return withFetchedCommit(source, async (fetched) => {
    const repository = await openRepository(fetched);
    const report: InstallReport = {
      commit: fetched.commit,
      skills: [],
      rejected: [],
      replaced: [],
      benchmarks_left_out: [],
    };
    const installed = new Map<string, { folder: string; hash: string }>();
    const unmatched = new Set(wanted);
    const isWanted = (...names: string[]): boolean => {
      for (const name of names) unmatched.delete(name);
      return wanted.length === 0 || names.some((name) => wanted.includes(name));
    };

    async function install(folder: string, { name, hash }: SkillSnapshot, files: SkillFile[]): Promise<void> {
      const target = join(skillsFolder(options.agent), validName(name));
      const earlier = installed.get(target);
      if (earlier?.hash === hash) return;
      if (earlier)
        throw new Error(
          `${earlier.folder} has the same name, "${name}". To have this one instead, pass --skill ${folder} --force.`,
        );
      const { backup, left_out } = await copySkill(actor, target, files, options);
      if (backup) report.replaced.push({ path: shownPath(target), backup });
      installed.set(target, { folder, hash });
      report.benchmarks_left_out.push(...left_out.map((path) => `${folder}/${path}`));
    }

    const within = repository.folders.filter(
      (folder) => !source.folder || `${folder}/`.startsWith(`${source.folder}/`),
    );
    if (within.length === 0)
      throw new SkillgaugeError('not_found', `There is no ${SKILL_FILE} in ${withoutCredentials(url)}.`);
    for (const folder of within) {
      let chosen = isWanted(folder, basename(folder));
      try {
        const files = await repository.filesOf(folder);
        const snapshot = snapshotOf(files, undefined, folder === '.' ? source.name : basename(folder));
        chosen = isWanted(snapshot.name) || chosen;
        if (chosen) await install(folder, snapshot, files);
      } catch (error) {
        if (chosen) report.rejected.push({ file: folder, reason: `${folder}: ${messageOf(error)}` });
      }
    }
    for (const name of unmatched) {
      const reason = `There is no skill "${name}". The repository has: ${within.join(', ')}.`;
      report.rejected.push({ file: name, reason });
    }
    const added = await addSkills(actor, [...installed.keys()], {
      team,
      source: `${fetched.commit.slice(0, 7)} of ${shownUrl}`,
    });
    return { ...report, skills: added.skills, rejected: [...report.rejected, ...added.rejected] };
  });
}
