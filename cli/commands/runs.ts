import type { Command } from 'commander';
import { addExamples, wholeNumber } from '@/cli/options';
import { note, report, safeText } from '@/cli/output';
import { addFileOptions, type PresentOptions, prepareFiles, presentRun } from '@/cli/running/present-run';
import { loadRunResult } from '@/cli/running/run-result';
import { table } from '@/cli/table';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { formatCount, formatScore } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { agentName, anyAgentName } from '@/core/runs/agent-name';
import type { RunListing } from '@/core/runs/run';
import { runCost } from '@/core/runs/run-cost';
import { startDatabase } from '@/services/database';
import { acceptRun, pinBaseline, unpinBaseline } from '@/services/history/pin-baseline';
import { cancelRun } from '@/services/runs/cancel-run';
import { getRun } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';

function describe(runs: RunListing[]): string {
  if (runs.length === 0) return 'No runs yet. Start one with: skillgauge run benchmark.yaml';
  const hasAgents = runs.some(agentName);
  const rows = runs.map((run) => {
    const result = run.status === 'complete' ? (run.passed ? 'passing' : 'failing') : run.status;
    return [
      run.name,
      run.team,
      ...(hasAgents ? [run.agent === null ? '' : anyAgentName(run)] : []),
      result,
      formatScore(run.score),
      formatCount(run.total_tokens),
      runCost(run),
      run.verdict ?? '',
    ];
  });
  return table(['Run', 'Team', ...(hasAgents ? ['Agent'] : []), 'Result', 'Score', 'Tokens', 'Cost', 'Verdict'], rows);
}

export function define(command: Command): void {
  const onRun = (name: string, summary: string): Command =>
    command.command(name).description(summary).argument('<run>', "a run's id or name");
  command.hook('preAction', startDatabase);
  command
    .command('list', { isDefault: true })
    .description('List runs, newest first')
    .option('--team <name>', 'only this team')
    .option('--limit <n>', 'how many', wholeNumber(1, LIMITS.pageSize), 20)
    .option('--cursor <cursor>', 'continue from an earlier page')
    .action(async (query: { team?: string; limit: number; cursor?: string }) => {
      const { items, next_cursor } = await listRuns(LOCAL_ACTOR, query);
      report(items, describe);
      if (next_cursor) note(`For older runs, add --cursor ${next_cursor}.`);
    });
  addFileOptions(onRun('show', "Print a stored run's report"))
    .option('--verbose', 'show every prompt of a long benchmark')
    .action(async (ref: string, options: PresentOptions) => {
      await prepareFiles(options);
      await presentRun(await loadRunResult(ref), options);
    });
  onRun('cancel', 'Cancel a run, wherever it executes').action(async (ref: string) => {
    const run = await cancelRun(LOCAL_ACTOR, ref);
    report(run, () => safeText(`${run.status === 'cancelled' ? 'Cancelled' : 'Stopping'} ${run.name}.`));
  });
  onRun('pin', 'Compare new runs of its benchmark with this run').action(async (ref: string) => {
    await pinBaseline(LOCAL_ACTOR, ref);
    report(await getRun(LOCAL_ACTOR, ref), (run) => safeText(`New runs are compared with ${run.name}.`));
  });
  onRun('accept', 'End a regression by taking this run as the new level').action(async (ref: string) => {
    await acceptRun(LOCAL_ACTOR, ref);
    report(await getRun(LOCAL_ACTOR, ref), (run) => safeText(`${run.name} is accepted as the new level.`));
  });
  onRun('unpin', 'Go back to comparing each new run with the one before it').action(async (ref: string) => {
    const run = await getRun(LOCAL_ACTOR, ref);
    await unpinBaseline(LOCAL_ACTOR, run.benchmark_id ?? '');
    report(run, () => 'New runs are compared with the run before them.');
  });
  addExamples(command, [
    'runs',
    'runs list --team support --limit 5',
    'runs show nightly --junit report.xml',
    'runs cancel nightly',
    'runs accept nightly',
    'runs pin release-4',
    'runs unpin release-4',
  ]);
}
