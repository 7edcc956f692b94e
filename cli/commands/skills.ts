import { type Command, InvalidArgumentError, Option } from 'commander';
import { CLIENT_NAMES } from '@/adapters/clients/client-folders';
import { add, install } from '@/cli/add-skills';
import { addExamples } from '@/cli/options';
import { EXIT, exactText, note, report, safeText, setExitCode } from '@/cli/output';
import { describeLint, describeSkillDiff, describeUsage } from '@/cli/reporters/skills';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeTokenChange } from '@/core/skills/skill-tokens';
import { excerpt } from '@/core/text';
import { rereadSome } from '@/services/captures/analysis/refresh-sessions';
import { startDatabase } from '@/services/database';
import { diffSkillVersions } from '@/services/skills/diff-versions';
import { getSkillUsage } from '@/services/skills/get-usage';
import { findSkillVersion } from '@/services/skills/get-version';
import { lintSkills } from '@/services/skills/lint-skills';
import { listSkills } from '@/services/skills/list-skills';
import { setSkillRemoved } from '@/services/skills/remove-skill';
import { restoreVersion } from '@/services/skills/restore-version';
import { syncWorkspace } from '@/services/skills/sync-workspace';

interface Options {
  team?: string;
  patch?: boolean;
}

function versionNumber(text: string): number {
  const digits = /^v?(\d{1,9})$/i.exec(text)?.[1];
  if (digits === undefined) throw new InvalidArgumentError('Name a version as v3 or 3.');
  return Number(digits);
}

/** Starts the database, and takes in what has changed on disk and what traffic has shown. */
async function openLibrary(): Promise<void> {
  await startDatabase();
  while (await rereadSome(LOCAL_ACTOR));
  for (const notice of (await syncWorkspace(LOCAL_ACTOR)).notices) note(`Warning: ${notice}`);
}

async function lint(paths: string[], { failOnWarnings }: { failOnWarnings?: boolean }): Promise<void> {
  const result = await lintSkills(LOCAL_ACTOR, paths);
  report(result, describeLint);
  if (result.errors > 0 || (failOnWarnings && result.warnings > 0)) setExitCode(EXIT.checkFailed);
}

async function usage({ team }: Options): Promise<void> {
  await openLibrary();
  report(await getSkillUsage(LOCAL_ACTOR, { team }), describeUsage);
}

async function list({ team }: Options): Promise<void> {
  await openLibrary();
  const skills = await listSkills(LOCAL_ACTOR, { team });
  const rows = skills.map((skill) => [
    skill.name,
    `v${skill.version}${skill.seen_in_traffic ? ', seen in traffic' : ''}`,
    skill.team,
    excerpt(skill.description, 70),
  ]);
  const none = 'No skills yet. Put one in this workspace, or use skills add PATH or skills install GIT_URL.';
  report(skills, () => (rows.length === 0 ? none : table(['Skill', 'Version', 'Team', 'Description'], rows)));
}

async function show(name: string, wanted: number | undefined, { team }: Options): Promise<void> {
  await openLibrary();
  const { version, files, text, ...skill } = await findSkillVersion(LOCAL_ACTOR, { name, version: wanted, team });
  const shown = { name: skill.name, team: skill.team, version, files: files.map(({ path }) => path), text };
  report(shown, () => exactText(text).replace(/\n$/, ''));
}

async function diff(name: string, from: number | undefined, to: number | undefined, options: Options): Promise<void> {
  await openLibrary();
  const result = await diffSkillVersions(LOCAL_ACTOR, { name, from, to, team: options.team });
  report(result, () => {
    if (!options.patch)
      return `${safeText(name)} v${result.from} → v${result.to}\n${describeTokenChange(result.tokens)}\n${describeSkillDiff(result)}`;
    return exactText(result.patch).replace(/\n$/, '');
  });
}

async function restore(name: string, version: number, { team }: Options): Promise<void> {
  await startDatabase();
  const result = await restoreVersion(LOCAL_ACTOR, { name, version, team });
  const where = result.written_path ? `Wrote ${result.written_path}.` : 'Its files are not on this machine.';
  report(result, () => safeText(`${name} is at v${version} again. ${where}`));
}

async function remove(name: string, { team, undo }: Options & { undo?: boolean }): Promise<void> {
  await openLibrary();
  const result = await setSkillRemoved(LOCAL_ACTOR, { name, team, removed: !undo });
  const kept = 'Its versions, its runs and its files are kept. To put it back, add --undo.';
  report(result, () => safeText(undo ? `${name} is in the library again.` : `${name} is out of the library. ${kept}`));
}

export function define(command: Command): void {
  command
    .command('add')
    .description('Record skills, or new versions of them')
    .argument('<path...>', 'SKILL.md files, or folders to search for them')
    .option('--team <name>', "the team that owns them (default: their folder's owner, else default)")
    .option('--name <name>', 'record them under this name')
    .option('--history', 'record each commit that changed them as a version first')
    .action(add);
  command
    .command('install')
    .description('Copy skills from a git repository, running nothing in it')
    .argument('<git-url>', "a repository's URL or path, or a folder's address on GitHub")
    .addOption(
      new Option('--agent <name>', "into this agent's folder (default: the workspace's skills/)").choices(CLIENT_NAMES),
    )
    .option('--skill <name...>', 'only these, by name or by folder')
    .option('--ref <ref>', 'a branch, tag or full commit id (default: the default branch)')
    .option('--force', 'replace a folder that differs, keeping a copy of it')
    .option('--benchmarks', 'copy their benchmarks too; one with a schedule then runs by itself')
    .option('--team <name>', "the team that owns them (default: their folder's owner, else default)")
    .action(install);
  command
    .command('lint')
    .description('Check skills against the Agent Skills format and the context budget')
    .argument('<path...>', 'SKILL.md files, or folders to search for them')
    .option('--fail-on-warnings', 'exit 1 on warnings as well as errors')
    .action(lint);
  command
    .command('usage')
    .description('Show how often real traffic lists and loads each skill, and what that costs')
    .option('--team <name>', "only this team's traffic")
    .action(usage);
  command
    .command('list')
    .description('List skills with their current versions')
    .option('--team <name>', 'only this team')
    .action(list);
  command
    .command('show')
    .description("Print a skill's SKILL.md, also of one that only traffic has shown")
    .argument('<name>', 'the skill')
    .argument('[version]', 'such as v3 (default: the current version)', versionNumber)
    .option('--team <name>', 'the team that owns it, if several have one of that name')
    .action(show);
  command
    .command('diff')
    .description('Show what changed between two versions')
    .argument('<name>', 'the skill')
    .argument('[from]', 'such as v3 (default: the one before the current version)', versionNumber)
    .argument('[to]', 'such as v4 (default: the current version)', versionNumber)
    .option('--team <name>', 'the team that owns it, if several have one of that name')
    .option('--patch', "print a patch to apply in the skill's folder")
    .action(diff);
  command
    .command('restore')
    .description('Make an earlier version current again, on disk too')
    .argument('<name>', 'the skill')
    .argument('<version>', 'such as v3', versionNumber)
    .option('--team <name>', 'the team that owns it, if several have one of that name')
    .action(restore);
  command
    .command('remove')
    .description('Take a skill out of the library, keeping its versions, runs and files')
    .argument('<name>', 'the skill')
    .option('--team <name>', 'the team that owns it, if several have one of that name')
    .option('--undo', 'put it back')
    .action(remove);
  addExamples(command, [
    'skills lint skills/',
    'skills add skills/catalogue --history',
    'skills list',
    'skills usage --team support',
    'skills show catalogue v3',
    'skills diff catalogue v3 v4',
    'skills restore catalogue v3',
    'skills remove catalogue',
    'skills install https://github.com/anthropics/skills --skill mcp-builder --agent claude',
  ]);
}
