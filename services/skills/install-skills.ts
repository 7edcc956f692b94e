import { basename, join } from 'node:path';
import { type Agent, skillsFolder } from '@/adapters/files/install-folder';
import { shownPath } from '@/adapters/files/shown-path';
import { withFetchedCommit, withoutCredentials } from '@/adapters/git/fetch-commit';
import { openRepository, type Repository } from '@/adapters/git/repository-skills';
import type { Actor } from '@/core/access/actor';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { type GitSource, parseGitSource } from '@/core/skills/git-source';
import type { SkillFile } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { validName } from '@/core/skills/skill-name';
import { snapshotOf } from '@/core/skills/snapshot';
import { authorizeAdmin } from '@/services/authorize';
import { withTeamNamed } from '@/services/team-named';
import { type AddReport, addSkills } from './add-skills';
import { type CopyOptions, copySkill } from './copy-skill';

export interface InstallOptions extends CopyOptions {
  agent?: Agent;
  ref?: string;
  /** Names, or folders of the repository. By default, every skill. */
  skill?: string[];
}

export interface InstallReport extends AddReport {
  commit: string;
  replaced: { path: string; backup: string }[];
  benchmarks_left_out: string[];
}

interface Offered {
  name: string;
  hash: string;
  files: SkillFile[];
}

async function readOffered(repository: Repository, folder: string, source: GitSource): Promise<Offered> {
  const files = await repository.filesOf(folder);
  const { name, hash } = snapshotOf(files, undefined, folder === '.' ? source.name : basename(folder));
  return { name, hash, files };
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

    async function install(folder: string, { name, hash, files }: Offered): Promise<void> {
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
        const offered = await readOffered(repository, folder, source);
        chosen = isWanted(offered.name) || chosen;
        if (chosen) await install(folder, offered);
      } catch (error) {
        if (chosen) report.rejected.push({ file: folder, reason: `${folder}: ${messageOf(error)}` });
      }
    }
    for (const name of unmatched) {
      report.rejected.push({
        file: name,
        reason: `There is no skill "${name}". The repository has: ${within.join(', ')}.`,
      });
    }
    const added = await addSkills(actor, [...installed.keys()], {
      team,
      source: `${fetched.commit.slice(0, 7)} of ${shownUrl}`,
    });
    return { ...report, skills: added.skills, rejected: [...report.rejected, ...added.rejected] };
  });
}
