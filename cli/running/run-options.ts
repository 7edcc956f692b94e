import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addExamples, dollars, wholeNumber } from '@/cli/options';
import { AGENT_NAMES, type AgentChoice } from '@/core/agents/agent-choice';
import { BASELINES, type Benchmark } from '@/core/benchmarks/benchmark';
import type { PresentOptions } from './present-run';
import { addFileOptions } from './run-files';

export interface RunOptions extends PresentOptions {
  trials?: number;
  concurrency?: number;
  model?: string[];
  agent?: AgentChoice[];
  shell?: boolean;
  sandbox: boolean;
  baseline?: Benchmark['baselines'];
  budget?: number;
  against?: string;
  confirm: boolean;
  queue?: boolean;
  detach?: boolean;
  resume?: string | true;
  server?: string;
  team?: string;
  name?: string;
}

function filled(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return text.trim();
}

function models(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map(filled)];
}

function agents(text: string, earlier: AgentChoice[] = []): AgentChoice[] {
  const given = text.split(',').map((part): AgentChoice => {
    const name = AGENT_NAMES.find((known) => known === part.trim());
    if (name || part.includes('/')) return name ?? { command: [resolve(part.trim())] };
    throw new InvalidArgumentError(`Use ${AGENT_NAMES.join(', ')}, or the path of a program, such as ./my-agent.`);
  });
  return [...earlier, ...given];
}

function baselines(text: string, earlier: string[] = []): string[] {
  const kinds = text.replaceAll('-', '_').split(',');
  if (kinds.every((kind) => BASELINES.some((known) => known === kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`Use ${BASELINES.join(', ')}, or several with commas.`);
}

export function addRunOptions(command: Command): Command {
  const resume = new Option('--resume [run]', "finish a run that stopped (default: the file's newest)");
  const detach = new Option('--detach', 'queue it, and return at once').implies({ queue: true });
  command
    .option('--trials <n>', 'how often each prompt runs', wholeNumber(1, 1000))
    .option('--concurrency <n>', 'trials at a time', wholeNumber(1, 1000))
    .option('--model <model>', "in place of the file's; repeat it to run several side by side", models)
    .option('--agent <agent>', `${AGENT_NAMES.join(', ')} or a program's path; may be repeated`, agents)
    .option('--shell', 'give the built-in agent a folder and a shell, as "shell: true" does')
    .addOption(
      new Option('--no-sandbox', "run trials' commands with all of your own access").conflicts(['queue', 'detach']),
    )
    .option('--baseline <kind>', `also run that way (${BASELINES.join(', ')}); may be repeated`, baselines)
    .option('--budget <usd>', 'the spending cap for all that this command runs', dollars)
    .option('--against <run-or-git-ref>', 'let the verdict against this set the exit code', filled)
    .option('--no-confirm', 'run no fresh trials of newly failing prompts')
    .option('--queue', 'hand it to the workers, which use their own variables')
    .addOption(detach.conflicts(['out', 'junit', 'markdown', 'server']))
    .addOption(resume.conflicts(['trials', 'model', 'agent', 'shell', 'baseline', 'name', 'against']))
    .option('--server <url>', "send it, with its skills, to a team's server, with the key in SKILLGAUGE_KEY")
    .option('--team <name>', "the team that it belongs to (default: its file's owner, else default)", filled)
    .option('--name <name>', 'a name to know the run by', filled)
    .option('--verbose', 'show every prompt of a long benchmark');
  addExamples(command, [
    'run benchmark.yaml',
    'run benchmark.yaml --trials 3 --model gpt-5.4-mini --model claude-haiku-5-5 --baseline no_skills',
    'run benchmark.yaml --agent builtin,claude-code --baseline no_skills',
    'run benchmark.yaml --against main --budget 2 --junit report.xml',
    'run benchmark.yaml --baseline eager,deferred,no_connectors',
    'run benchmark.yaml --resume',
  ]);
  return addFileOptions(command);
}
