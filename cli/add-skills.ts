import { LOCAL_ACTOR } from '@/core/access/actor';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import type { Takeover } from '@/core/routing/routing';
import { describeTakeover } from '@/core/routing/takeovers';
import { excerpt } from '@/core/text';
import { startDatabase } from '@/services/database';
import { type SkillChange, takeoversBy } from '@/services/routing/skill-takeovers';
import { type AddedSkill, type AddOptions, type AddReport, addSkills } from '@/services/skills/add-skills';
import { type InstallOptions, installSkills } from '@/services/skills/install-skills';
import { EXIT, note, report, setExitCode } from './output';
import { table } from './table';

const SHOWN = 10;

/** Warns of the prompts that new or reworded skills draw away from others. */
async function noteTakeovers(changes: readonly SkillChange[], team?: string): Promise<Takeover[]> {
  const takeovers = await takeoversBy(LOCAL_ACTOR, changes, team);
  for (const takeover of takeovers.slice(0, SHOWN))
    note(`Routing: ${describeTakeover(takeover)}, such as "${excerpt(takeover.prompts[0] ?? '', 80)}"`);
  if (takeovers.length > SHOWN) note(`Routing: and ${takeovers.length - SHOWN} more; --json lists them all.`);
  return takeovers;
}

function changeOf({ version, previous_version, history }: AddedSkill): string {
  const change =
    previous_version === version ? 'unchanged' : previous_version === null ? 'new' : `was v${previous_version}`;
  return history ? `${change}, ${plural(history.length, 'version')} in git` : change;
}

function warningOf({ name, version, path, previous_version, previous_path, namesake }: AddedSkill): string | null {
  if (namesake) {
    return (
      `two files have the skill name "${namesake.name}". ${namesake.path} keeps it, and ${path} is added as "${name}". ` +
      `If it is a new version instead, add it with --name ${namesake.name}.`
    );
  }
  return (
    previous_path &&
    `two files have the skill name "${name}". ${path} is now its v${version}; ${previous_path} is kept as ` +
      `v${previous_version}. If they are different skills, add one again with --name.`
  );
}

async function reportAdded(result: AddReport, verb: string): Promise<void> {
  for (const warning of result.skills.map(warningOf)) if (warning) note(`Warning: ${warning}`);
  for (const { reason } of result.rejected) note(`Not ${verb}: ${reason}`);
  const byTeam = [...groupBy(result.skills, ({ team }) => team)];
  const takeovers = (await Promise.all(byTeam.map(([team, skills]) => noteTakeovers(skills, team)))).flat();
  const rows = result.skills.map((skill) => [skill.name, `v${skill.version}`, changeOf(skill), skill.path]);
  report({ ...result, takeovers }, () =>
    rows.length === 0 ? `No skill was ${verb}.` : table(['Skill', 'Version', 'Change', 'File'], rows),
  );
  if (result.rejected.length > 0) setExitCode(EXIT.checkFailed);
}

export async function add(paths: string[], options: AddOptions): Promise<void> {
  await startDatabase();
  const result = await addSkills(LOCAL_ACTOR, paths, options);
  for (const { name, history = [] } of result.skills) {
    if (history.every((version, index) => version > (history[index - 1] ?? 0))) continue;
    note(`Versions keep the numbers that they had, so from oldest to newest ${name} is v${history.join(', v')}.`);
  }
  await reportAdded(result, 'added');
}

export async function install(url: string, options: InstallOptions): Promise<void> {
  await startDatabase();
  const result = await installSkills(LOCAL_ACTOR, url, options);
  for (const { path, backup } of result.replaced) note(`Replaced ${path}. What was there is kept in ${backup}.`);
  if (result.benchmarks_left_out.length > 0) {
    note(
      `Left out ${plural(result.benchmarks_left_out.length, 'benchmark')}, since a benchmark can run by itself on a schedule. --benchmarks installs them.`,
    );
  }
  await reportAdded(result, 'installed');
}
