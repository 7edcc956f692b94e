import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { EXIT, isJsonOutput, note, report, safeText, setExitCode } from '@/cli/output';
import { describeJeopardy } from '@/cli/reporters/jeopardy';
import { waitForWorkers, withProgress } from '@/cli/running/follow-runs';
import { located } from '@/cli/running/located';
import { noteIfNoWorker } from '@/cli/running/note-no-worker';
import { presentRun } from '@/cli/running/present-run';
import { prepareFiles } from '@/cli/running/run-files';
import { addRunOptions, type RunOptions } from '@/cli/running/run-options';
import { loadRunResult } from '@/cli/running/run-result';
import { serverAccess } from '@/cli/server-access';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { startDatabase } from '@/services/database';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { executeGroup } from '@/services/running/run-benchmark';
import { planRuns, type RunGroup } from '@/services/runs/plan-runs';
import { latestRunOf, reopenRuns } from '@/services/runs/resume-run';

async function groupFor(file: string | undefined, options: RunOptions): Promise<RunGroup> {
  const { resume, team, name, trials, concurrency, against, confirm } = options;
  const shared = { concurrency, confirm, max_cost_usd: options.budget, for_workers: options.queue };
  if (resume === undefined) {
    const overrides = {
      trials,
      models: options.model,
      agents: options.agent,
      shell: options.shell,
      baselines: options.baseline,
    };
    return planRuns(LOCAL_ACTOR, { ...shared, ...overrides, file: located(file), team, name, against });
  }
  // In `run --resume FILE`, the option has taken the file for its own value.
  const ref = resume === true || (file === undefined && existsSync(resume)) ? null : resume;
  const path = resume === true ? file : resume;
  const actor = { ...LOCAL_ACTOR, team: team ?? LOCAL_ACTOR.team };
  return reopenRuns(actor, ref ?? (await latestRunOf(actor, located(path), team)), shared);
}

/** False if the command is to end with the runs still in the queue. */
async function onWorkers(group: RunGroup, options: RunOptions, signal: AbortSignal): Promise<boolean> {
  await (await import('@/services/runs/ready-runs')).dispatchGroup(group);
  const needsResult = [group.main.against, options.out, options.junit, options.markdown, options.server].some(Boolean);
  if (!options.detach && (await waitForWorkers(group, needsResult, signal))) return true;
  await noteIfNoWorker('The run');
  // Only `--detach` asks for no result, so without it exit 0 would pass for one.
  if (!options.detach) setExitCode(EXIT.couldNotRun);
  return false;
}

async function run(file: string | undefined, options: RunOptions): Promise<void> {
  const destination = options.server === undefined ? null : { ...serverAccess(options.server), team: options.team };
  if (!options.sandbox) (await import('@/adapters/sandbox/open-sandbox')).switchSandboxOff();
  await Promise.all([startDatabase(), prepareFiles(options)]);
  const group = await groupFor(file, options);
  const { main, warnings = [] } = group;
  for (const warning of warnings) note(`Warning: ${warning}`);
  const link = destination && (await (await import('@/cli/running/to-server')).linkToServer(group, destination));
  const signal = interruptSignal();
  const title = `Running benchmark: ${main.project ?? main.name}`;
  if (isJsonOutput()) note(`${title} (run ${main.id})`);
  else process.stdout.write(`${safeText(title)}\n`);

  const onRouting = (found: Jeopardy): void => void process.stderr.write(`${describeJeopardy(found, true)}\n\n`);
  const comparison = options.queue
    ? null
    : await withProgress(group, executeGroup(LOCAL_ACTOR, group, { signal, onRouting }));
  if (options.queue && !(await onWorkers(group, options, signal))) {
    const { run, url } = await loadRunResult(main.id);
    return report({ ...run, url }, () => safeText(`Queued ${run.name}: ${url}`));
  }

  const result = await loadRunResult(main.id, comparison);
  setExitCode((await presentRun({ ...result, url: link?.url ?? result.url }, options, main.against !== null)).code);
  await link?.send();
}

export function define(command: Command): void {
  addRunOptions(command.argument('[file]', "a benchmark file, or a skill's evals/evals.json")).action(run);
}
