import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples, dollars, wholeNumber } from '@/cli/options';
import { EXIT, isJsonOutput, note, report, safeText, setExitCode } from '@/cli/output';
import { describeJeopardy } from '@/cli/reporters/jeopardy';
import { waitForWorkers, withProgress } from '@/cli/running/follow-runs';
import { locateBenchmark } from '@/cli/running/locate-benchmark';
import { noteIfOverBudget, noteIfWaiting } from '@/cli/running/note-waiting';
import { addFileOptions, type PresentOptions, prepareFiles, presentRun } from '@/cli/running/present-run';
import { loadRunResult } from '@/cli/running/run-result';
import { serverAccess } from '@/cli/server-access';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { AGENT_NAMES, type AgentChoice } from '@/core/agents/agent-choice';
import { BASELINES, type Benchmark } from '@/core/benchmarks/benchmark';
import { startDatabase } from '@/services/database';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { executeGroup } from '@/services/running/run-benchmark';
import { planRuns, type RunGroup } from '@/services/runs/plan-runs';
import { latestRunOf, reopenRuns } from '@/services/runs/resume-run';

interface RunOptions extends PresentOptions {
  trials?: number;
  concurrency?: number;
  model?: string[];
  agent?: AgentChoice[];
  shell?: boolean;
  sandbox: boolean;
  baseline?: Benchmark['baselines'];
  budget?: number;
  against?: string;
  fresh?: boolean;
  confirm: boolean;
  queue?: boolean;
  detach?: boolean;
  resume?: string | true;
  server?: string;
  team?: string;
  name?: string;
}

function nonEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return text.trim();
}

function parseModels(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map(nonEmpty)];
}

function parseAgents(text: string, earlier: AgentChoice[] = []): AgentChoice[] {
  const given = text.split(',').map((part): AgentChoice => {
    const name = AGENT_NAMES.find((known) => known === part.trim());
    if (name || part.includes('/')) return name ?? { command: [resolve(part.trim())] };
    throw new InvalidArgumentError(`Use ${AGENT_NAMES.join(', ')}, or the path of a program, such as ./my-agent.`);
  });
  return [...earlier, ...given];
}

function parseBaselines(text: string, earlier: string[] = []): string[] {
  const kinds = text.replaceAll('-', '_').split(',');
  if (kinds.every((kind) => BASELINES.some((known) => known === kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`Use ${BASELINES.join(', ')}, or several with commas.`);
}

async function planOrResume(file: string | undefined, options: RunOptions): Promise<RunGroup> {
  const { resume, team, name, trials, concurrency, against, fresh, confirm } = options;
  const shared = { concurrency, confirm, max_cost_usd: options.budget, for_workers: options.queue };
  if (resume === undefined) {
    const { model: models, agent: agents, shell, baseline: baselines } = options;
    const overrides = { trials, models, agents, shell, baselines };
    return planRuns(LOCAL_ACTOR, { ...shared, ...overrides, file: locateBenchmark(file), team, name, against, fresh });
  }
  // In `run --resume FILE`, the option has taken the file for its own value.
  const ref = resume === true || (file === undefined && existsSync(resume)) ? null : resume;
  const path = resume === true ? file : resume;
  const actor = { ...LOCAL_ACTOR, team: team ?? LOCAL_ACTOR.team };
  return reopenRuns(actor, ref ?? (await latestRunOf(actor, locateBenchmark(path), team)), shared);
}

/** False if the command is to end with the runs still in the queue. */
async function runOnWorkers(group: RunGroup, options: RunOptions, signal: AbortSignal): Promise<boolean> {
  await (await import('@/services/runs/ready-runs')).dispatchGroup(group);
  const needsResult = [group.main.against, options.out, options.junit, options.markdown, options.server].some(Boolean);
  if (!options.detach && (await waitForWorkers(group, needsResult, signal))) return true;
  await noteIfWaiting('The run', [group.main.team]);
  // Without `--detach` the caller expects a result, and would take exit code 0 for a pass.
  if (!options.detach) setExitCode(EXIT.couldNotRun);
  return false;
}

async function run(file: string | undefined, options: RunOptions): Promise<void> {
  const destination = options.server === undefined ? null : { ...serverAccess(options.server), team: options.team };
  if (!options.sandbox) (await import('@/adapters/sandbox/open-sandbox')).switchSandboxOff();
  await Promise.all([startDatabase(), prepareFiles(options)]);
  const group = await planOrResume(file, options);
  const { main, warnings = [] } = group;
  for (const warning of warnings) note(`Warning: ${warning}`);
  if (!options.queue) await noteIfOverBudget(main.team);
  const link = destination && (await (await import('@/cli/running/to-server')).linkToServer(group, destination));
  const signal = interruptSignal();
  const title = `Running benchmark: ${main.project ?? main.name}`;
  if (isJsonOutput()) note(`${title} (run ${main.id})`);
  else process.stdout.write(`${safeText(title)}\n`);

  const onRouting = (found: Jeopardy): void => void process.stderr.write(`${describeJeopardy(found, true)}\n\n`);
  const comparison = options.queue
    ? null
    : await withProgress(group, executeGroup(LOCAL_ACTOR, group, { signal, onRouting }));
  if (options.queue && !(await runOnWorkers(group, options, signal))) {
    const { run, url } = await loadRunResult(main.id);
    return report({ ...run, url }, () => safeText(`Queued ${run.name}: ${url}`));
  }

  const result = await loadRunResult(main.id, comparison);
  setExitCode((await presentRun({ ...result, url: link?.url ?? result.url }, options, main.against !== null)).code);
  await link?.send();
}

export function define(command: Command): void {
  const resume = new Option('--resume [run]', "finish a run that stopped (default: the file's newest)");
  const detach = new Option('--detach', 'queue it, and return at once').implies({ queue: true });
  command
    .argument('[file]', "a benchmark file, or a skill's evals/evals.json")
    .option('--trials <n>', 'how often each prompt runs', wholeNumber(1, 1000))
    .option('--concurrency <n>', 'trials at a time', wholeNumber(1, 1000))
    .option('--model <model>', "in place of the file's; repeat it to run several side by side", parseModels)
    .option('--agent <agent>', `${AGENT_NAMES.join(', ')} or a program's path; may be repeated`, parseAgents)
    .option('--shell', 'give the built-in agent a folder and a shell, as "shell: true" does')
    .addOption(
      new Option('--no-sandbox', "run trials' commands with all of your own access").conflicts(['queue', 'detach']),
    )
    .option('--baseline <kind>', `also run that way (${BASELINES.join(', ')}); may be repeated`, parseBaselines)
    .option('--budget <usd>', 'the spending cap for all that this command runs', dollars)
    .option('--against <run-or-git-ref>', 'compare with this, and let the verdict set the exit code', nonEmpty)
    .option('--fresh', 'against a git ref, make every model call live and replay none')
    .option('--no-confirm', 'do not confirm newly failing prompts with fresh trials')
    .option('--queue', 'hand it to the workers, which use their own variables')
    .addOption(detach.conflicts(['out', 'junit', 'markdown', 'server']))
    .addOption(resume.conflicts(['trials', 'model', 'agent', 'shell', 'baseline', 'name', 'against', 'fresh']))
    .option('--server <url>', "send it, with its skills, to a team's server, with the key in SKILLGAUGE_KEY")
    .option('--team <name>', "the team that it belongs to (default: its file's owner, else default)", nonEmpty)
    .option('--name <name>', 'a name to know the run by', nonEmpty)
    .option('--verbose', 'show every prompt of a long benchmark');
  addExamples(command, [
    'run benchmark.yaml',
    'run benchmark.yaml --trials 3 --model gpt-5.4-mini --model claude-haiku-5-5 --baseline no_skills',
    'run benchmark.yaml --agent builtin,claude-code --baseline no_skills',
    'run benchmark.yaml --against main --budget 2 --junit report.xml',
    'run benchmark.yaml --baseline eager,deferred,code',
    'run benchmark.yaml --resume',
  ]);
  addFileOptions(command).action(run);
}
