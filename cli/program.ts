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

type CommandEntry = [name: string, summary: string, load: () => Promise<CommandModule>];

/** By their heading in the help. Only the command that was asked for is loaded, which keeps start-up short. */
const COMMANDS: Record<string, CommandEntry[]> = {
  'Get started': [
    ['start', "Import this machine's agent logs, and open the dashboard on them", () => import('./commands/start')],
    ['demo', 'Try it all on sample data, with no key', () => import('./commands/demo')],
    ['init', 'Create a workspace with a skill and its benchmark', () => import('./commands/init')],
    ['setup', 'Install the skill with which a coding agent uses Skillgauge', () => import('./commands/setup')],
    ['doctor', 'Check the set-up, and say how to fix it', () => import('./commands/doctor')],
  ],
  'Test skills': [
    ['run', 'Run a benchmark', () => import('./commands/run')],
    ['check', 'Lint skills, and run the benchmarks that a change reaches', () => import('./commands/check')],
    ['draft', 'Have a model write a benchmark for a skill, and try it', () => import('./commands/draft')],
    ['compare', 'Compare two runs', () => import('./commands/compare')],
    ['runs', 'List, show, cancel and pin runs', () => import('./commands/runs')],
    ['rescore', "Check a stored run against today's assertions", () => import('./commands/rescore')],
    ['jeopardy', 'See where prompts would route, and which descriptions collide', () => import('./commands/jeopardy')],
    ['skills', 'Add, install, lint, diff and restore skills', () => import('./commands/skills')],
  ],
  'Find what went wrong, and what it cost': [
    ['failures', 'Show the causes of failure that are worth fixing', () => import('./commands/failures')],
    ['sessions', 'List and read real sessions, turn by turn', () => import('./commands/sessions')],
    ['captures', 'List and read model calls and trials, and make tests of them', () => import('./commands/captures')],
    ['review', "Have a model find people's corrections in sessions", () => import('./commands/review')],
    ['context', 'Find what wastes input tokens, and what it costs', () => import('./commands/context')],
    ['costs', 'Show spend by team, model, skill and more, or export it as CSV', () => import('./commands/costs')],
  ],
  'Fix skills': [
    ['propose', 'Have a model write a fix for a run or a failure, and test it', () => import('./commands/propose')],
    ['proposals', 'List, show, rebase and cancel proposals', () => import('./commands/proposals')],
    ['approve', "Approve a proposal, which writes the skill's files", () => import('./commands/approve')],
    ['reject', 'Reject a proposal', () => import('./commands/reject')],
    ['loop', 'Propose and test fixes, round after round, up to a target', () => import('./commands/loop')],
  ],
  'Connect agents and move data': [
    ['import', 'Import captures, agent logs and traces', () => import('./commands/import')],
    ['export', 'Write captures as JSONL that import reads back', () => import('./commands/export')],
    ['launch', 'Start Claude Code, Codex or Gemini CLI through the gateway', () => import('./commands/launch')],
    ['mcp', 'List, import, audit, export and log in to MCP connectors', () => import('./commands/mcp')],
  ],
  'Run a server': [
    ['serve', 'Start the dashboard, the gateway and the worker', () => import('./commands/serve')],
    ['web', 'Start the dashboard and the API alone', () => import('./commands/web')],
    ['worker', 'Start a worker alone', () => import('./commands/worker')],
    ['proxy', 'Start the gateway alone', () => import('./commands/proxy')],
    ['sign-in', 'Print a link that signs the owner in to the dashboard', () => import('./commands/sign-in')],
  ],
  'Manage a team': [
    ['users', 'Invite, list and remove people, and change their roles', () => import('./commands/users')],
    ['keys', 'Create, list and revoke API keys', () => import('./commands/keys')],
    ['teams', 'List teams, and choose what each keeps', () => import('./commands/teams')],
    ['budgets', "List, set and remove teams' monthly budgets", () => import('./commands/budgets')],
    ['prices', 'List and update prices, and price captures again', () => import('./commands/prices')],
    ['audit', 'Show who changed what', () => import('./commands/audit')],
  ],
  'Keep or delete data': [
    ['retention', 'Choose how long each team keeps content', () => import('./commands/retention')],
    ['delete', "Delete a capture, a session or a user's captures for good", () => import('./commands/delete')],
    ['backup', 'Write all data to one file', () => import('./commands/backup')],
    ['restore', 'Read a backup into this database', () => import('./commands/restore')],
    ['resume', 'Let the schedules and work that a restore paused continue', () => import('./commands/resume')],
  ],
};

function useWorkspace(folder: string): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SkillgaugeError('not_found', `The workspace ${folder} is not a folder.`);
  }
  process.env.SKILLGAUGE_WORKSPACE = resolve(folder);
}

export async function loadCommand(command: Command): Promise<void> {
  const load = Object.values(COMMANDS)
    .flat()
    .find(([name]) => name === command.name())?.[2];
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
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    for (const [name, summary] of entries) program.command(name).description(summary).helpGroup(`${heading}:`);
  }
  addExamples(program, ['start', 'run skills/csv-totals/benchmark.yaml', 'check --against main', 'help run']);
  return program;
}
