import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { SkillgaugeError } from '@/core/errors';
import manifest from '@/package.json';
import { addExamples } from './options';

/** A file of `cli/commands`: it adds its arguments, options, subcommands and action to the command. */
interface CommandModule {
  define(command: Command): void;
}

/** Only the command that was asked for is loaded, which keeps start-up short. */
const COMMANDS: [name: string, summary: string, load: () => Promise<CommandModule>][] = [
  ['serve', 'Start the dashboard, the gateway and the worker', () => import('./commands/serve')],
  ['demo', 'Try it all on sample data, with no key', () => import('./commands/demo')],
  ['run', 'Run a benchmark', () => import('./commands/run')],
  [
    'check',
    'Gate a repository: lint, routing, and the benchmarks that a change reaches',
    () => import('./commands/check'),
  ],
  ['compare', 'Compare two runs', () => import('./commands/compare')],
  ['draft', 'Have a model write a benchmark for a skill, and try it', () => import('./commands/draft')],
  ['jeopardy', 'See where prompts would route, and which descriptions collide', () => import('./commands/jeopardy')],
  ['sessions', 'List and read real sessions, turn by turn', () => import('./commands/sessions')],
  ['failures', 'Show the causes of failure that are worth fixing', () => import('./commands/failures')],
  ['review', "Have a model find people's corrections in sessions", () => import('./commands/review')],
  ['context', 'Find what wastes input tokens, and what it costs', () => import('./commands/context')],
  ['runs', 'List, show, cancel and pin runs', () => import('./commands/runs')],
  ['rescore', "Check a stored run against today's assertions", () => import('./commands/rescore')],
  ['propose', 'Have a model write a skill fix from a run, and test it', () => import('./commands/propose')],
  ['loop', 'Propose and test fixes, round after round, up to a target', () => import('./commands/loop')],
  ['approve', 'Approve a proposal, which writes SKILL.md', () => import('./commands/approve')],
  ['reject', 'Reject a proposal', () => import('./commands/reject')],
  ['proposals', 'List, show, rebase and cancel proposals', () => import('./commands/proposals')],
  ['import', 'Import captures, agent logs and traces', () => import('./commands/import')],
  ['export', 'Write captures as JSONL that import reads back', () => import('./commands/export')],
  ['costs', 'Show spend by team, model, skill and more, or export it as CSV', () => import('./commands/costs')],
  ['budgets', "List, set and remove teams' monthly budgets", () => import('./commands/budgets')],
  ['prices', 'List and update prices, and price captures again', () => import('./commands/prices')],
  ['teams', 'List teams, and choose what each keeps', () => import('./commands/teams')],
  ['init', 'Create a workspace with a skill and its benchmark', () => import('./commands/init')],
  ['skills', 'Add, install, lint, diff and restore skills', () => import('./commands/skills')],
  ['mcp', 'List, import, audit and export MCP connectors', () => import('./commands/mcp')],
  ['launch', 'Start Claude Code, Codex or Gemini CLI through the gateway', () => import('./commands/launch')],
  ['users', 'Invite, list and remove people, and change their roles', () => import('./commands/users')],
  ['audit', 'Show who changed what', () => import('./commands/audit')],
  ['keys', 'Create, list and revoke API keys', () => import('./commands/keys')],
  ['retention', 'Choose how long each team keeps content', () => import('./commands/retention')],
  ['delete', "Delete a capture, a session or a user's captures for good", () => import('./commands/delete')],
  ['backup', 'Write all data to one file', () => import('./commands/backup')],
  ['restore', 'Read a backup into this database', () => import('./commands/restore')],
  ['resume', 'Let the schedules and work that a restore paused go on', () => import('./commands/resume')],
  ['sign-in', 'Print a link that signs the owner in to the dashboard', () => import('./commands/sign-in')],
  ['doctor', 'Check the set-up, and say how to fix it', () => import('./commands/doctor')],
  ['web', 'Start the dashboard and the API alone', () => import('./commands/web')],
  ['worker', 'Start a worker alone', () => import('./commands/worker')],
  ['proxy', 'Start the gateway alone', () => import('./commands/proxy')],
];

function useWorkspace(folder: string): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SkillgaugeError('not_found', `The workspace ${folder} is not a folder.`);
  }
  process.env.SKILLGAUGE_WORKSPACE = resolve(folder);
}

export async function loadCommand(command: Command): Promise<void> {
  const load = COMMANDS.find(([name]) => name === command.name())?.[2];
  (await load?.())?.define(command);
}

export function createProgram(): Command {
  const program = new Command('skillgauge')
    .description(manifest.description)
    .version(manifest.version)
    .option('--workspace <folder>', 'the folder with skillgauge.yaml, skills and benchmarks (default: the current one)')
    .option('--demo', "work in the demo's workspace, on its sample data")
    .option('--json', 'print the result as one JSON value')
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .hook('preSubcommand', async (_, command) => {
      const { workspace, demo } = program.opts<{ workspace?: string; demo?: boolean }>();
      if (workspace !== undefined) useWorkspace(workspace);
      if (demo && command.name() !== 'demo') await (await import('@/demo/fill/demo-folders')).joinDemo();
      await loadCommand(command);
    });
  for (const [name, summary] of COMMANDS) program.command(name).description(summary);
  addExamples(program, ['demo', 'serve', 'import ~/.claude/projects', 'check --against main', 'help run']);
  return program;
}
