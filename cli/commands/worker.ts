import type { Command } from 'commander';
import { loadSettings } from '@/adapters/files/workspace';
import { log } from '@/adapters/log';
import { addExamples } from '@/cli/options';
import { joinNonEmpty, report } from '@/cli/output';
import { type OnShutdown, runUntilInterrupted } from '@/cli/serving/run-until-interrupted';
import { setUpRole } from '@/cli/serving/set-up-role';
import { addStatusOptions, type StatusOptions, startStatusServer } from '@/cli/serving/status-server';
import { startWorkerRole } from '@/cli/serving/worker-role';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { getWorkHealth } from '@/services/system/health';
import { readMetrics } from '@/services/system/read-metrics';

async function start(options: StatusOptions, onShutdown: OnShutdown): Promise<void> {
  setUpRole('worker');
  loadSettings();
  const status_url = await startStatusServer(options, {
    health: getWorkHealth,
    metrics: () => readMetrics(LOCAL_ACTOR),
  });
  onShutdown((await startWorkerRole()).close);
  const waiting = 'The worker is waiting for jobs. Press Ctrl-C to stop.';
  report({ status: 'ready', status_url }, () => joinNonEmpty([status_url && `Status  ${status_url}`, waiting]));
  log.info('Started.');
}

export function define(command: Command): void {
  addStatusOptions(command).action((options: StatusOptions) =>
    runUntilInterrupted((onShutdown) => start(options, onShutdown)),
  );
  addExamples(command, ['worker --workspace ~/agents', 'worker --status-port 4702']);
}
