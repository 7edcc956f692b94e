import { type Command, InvalidArgumentError } from 'commander';
import { addExamples } from '@/cli/options';
import { EXIT, note, report, safeText, setExitCode } from '@/cli/output';
import { describeSkillDiff } from '@/cli/reporters/skill-diff';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { excerpt } from '@/core/text';
import { type AddedSkill, addSkills } from '@/services/skills/add-skills';
import { diffSkillVersions } from '@/services/skills/diff-versions';
import { listSkills } from '@/services/skills/list-skills';
import { restoreVersion } from '@/services/skills/restore-version';
import { startDatabase } from '@/services/system/database';

interface Options {
  team?: string;
  name?: string;
  patch?: boolean;
}

function versionNumber(text: string): number {
  const digits = /^v?(\d{1,9})$/i.exec(text)?.[1];
  if (digits === undefined) throw new InvalidArgumentError('Name a version as v3 or 3.');
  return Number(digits);
}

function changeOf({ version, previous_version }: AddedSkill): string {
  if (previous_version === null) return 'new';
  return previous_version === version ? 'unchanged' : `was v${previous_version}`;
}

async function add(paths: string[], options: Options): Promise<void> {
  await startDatabase();
  const result = await addSkills(LOCAL_ACTOR, paths, options);
  for (const { name, version, path, previous_version, previous_path } of result.skills) {
    if (previous_path === null) continue;
    note(
      `Warning: two files have the skill name "${name}". ${path} is now its v${version}; ${previous_path} is kept ` +
        `as v${previous_version}. If they are different skills, add one again with --name.`,
    );
  }
  for (const { reason } of result.rejected) note(`Not added: ${reason}`);
  const rows = result.skills.map((skill) => [skill.name, `v${skill.version}`, changeOf(skill), skill.path]);
  report(result, () =>
    rows.length === 0 ? 'No skill was added.' : table(['Skill', 'Version', 'Change', 'From'], rows),
  );
  if (result.rejected.length > 0) setExitCode(EXIT.checkFailed);
}

async function list({ team }: Options): Promise<void> {
  await startDatabase();
  const skills = await listSkills(LOCAL_ACTOR, { team });
  const rows = skills.map((skill) => [skill.name, `v${skill.version}`, skill.team, excerpt(skill.description, 70)]);
  const none = 'No skills yet. Run a benchmark, or add those in this folder with: skillgauge skills add .';
  report(skills, () => (rows.length === 0 ? none : table(['Skill', 'Version', 'Team', 'Description'], rows)));
}

async function diff(name: string, from: number | undefined, to: number | undefined, options: Options): Promise<void> {
  await startDatabase();
  const result = await diffSkillVersions(LOCAL_ACTOR, { name, from, to, team: options.team });
  report(result, () => {
    if (!options.patch) return `${safeText(name)} v${result.from} → v${result.to}\n${describeSkillDiff(result)}`;
    // Only a terminal obeys control characters; in a file the patch must stay exact.
    return (process.stdout.isTTY ? safeText(result.patch) : result.patch).replace(/\n$/, '');
  });
}

async function restore(name: string, version: number, { team }: Options): Promise<void> {
  await startDatabase();
  const result = await restoreVersion(LOCAL_ACTOR, { name, version, team });
  const where = result.written_path ? `Wrote ${result.written_path}.` : 'Its files are not on this machine.';
  report(result, () => safeText(`${name} is at v${version} again. ${where}`));
}

export function define(command: Command): void {
  command
    .command('add')
    .description('Record skills, or new versions of them')
    .argument('<path...>', 'SKILL.md files, or folders to search for them')
    .option('--team <name>', 'the team that owns them (default: default)')
    .option('--name <name>', 'record them under this name')
    .action(add);
  command
    .command('list')
    .description('List skills with their current versions')
    .option('--team <name>', 'only this team')
    .action(list);
  command
    .command('diff')
    .description('Show what changed between two versions')
    .argument('<name>', 'the skill')
    .argument('[from]', 'such as v3 (default: the one before the current version)', versionNumber)
    .argument('[to]', 'such as v4 (default: the current version)', versionNumber)
    .option('--team <name>', 'the team that owns it (default: default)')
    .option('--patch', "print a patch to apply in the skill's folder")
    .action(diff);
  command
    .command('restore')
    .description('Make an earlier version current again, on disk too')
    .argument('<name>', 'the skill')
    .argument('<version>', 'such as v3', versionNumber)
    .option('--team <name>', 'the team that owns it (default: default)')
    .action(restore);
  addExamples(command, ['skills add skills/', 'skills list', 'skills diff catalogue v3 v4']);
}
