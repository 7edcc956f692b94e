import { type Command, Option } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples } from '@/cli/options';
import { EXIT, isJsonOutput, note, report, setExitCode } from '@/cli/output';
import { describeJeopardy } from '@/cli/reporters/jeopardy';
import { locateBenchmark } from '@/cli/running/locate-benchmark';
import { noteIfWaiting } from '@/cli/running/note-waiting';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { routingHref } from '@/core/links';
import { METHODS, type Method } from '@/core/routing/routing';
import { dashboardUrl } from '@/services/dashboard-address';
import { startDatabase } from '@/services/database';
import { checkBenchmark } from '@/services/routing/check-benchmark';

interface Options {
  method: Method;
  confirm?: boolean;
  team?: string;
  queue?: boolean;
  strict?: boolean;
}

async function pageOf(benchmark: string): Promise<string> {
  return new URL(routingHref({ benchmark }), await dashboardUrl()).href;
}

async function jeopardy(given: string, { queue, strict, ...options }: Options): Promise<void> {
  await startDatabase();
  const file = locateBenchmark(given);
  if (queue) {
    const { queueCheck } = await import('@/services/routing/queue-check');
    const { getBenchmark } = await import('@/services/history/list-benchmarks');
    const id = await queueCheck(LOCAL_ACTOR, { ...options, path: file });
    const url = await pageOf(id);
    await noteIfWaiting('The check', options.confirm ? [(await getBenchmark(LOCAL_ACTOR, id)).team] : []);
    return report({ status: 'queued', url }, () => `Queued for the workers: ${url}`);
  }
  const signal = options.confirm ? interruptSignal() : undefined;
  const result = await checkBenchmark(LOCAL_ACTOR, { ...options, file, signal });
  const url = await pageOf(result.benchmark_id);
  if (isJsonOutput()) for (const warning of result.warnings) note(`Warning: ${warning}`);
  report(result, () => `${describeJeopardy(result)}\n\nTry prompts and propose fixes: ${url}`);
  if (strict && result.prompts.some(({ risk }) => risk !== null)) setExitCode(EXIT.checkFailed);
  if (result.confirmation?.stopped) {
    note(`Error: Not every close call was answered. ${result.confirmation.stopped}`);
    setExitCode(EXIT.couldNotRun);
  }
}

export function define(command: Command): void {
  command
    .argument('<file>', "a benchmark file, or a skill's evals/evals.json")
    .addOption(new Option('--method <name>', 'how to score').choices(METHODS).default('default'))
    .option('--confirm', "ask the benchmark's model about the close calls")
    .option('--strict', 'exit 1 if a prompt is at risk')
    .option('--team <name>', 'the team that it belongs to')
    .addOption(new Option('--queue', 'hand the check to the workers').conflicts(['strict', 'method']))
    .action(jeopardy);
  addExamples(command, ['jeopardy benchmark.yaml', 'jeopardy benchmark.yaml --confirm --strict']);
}
