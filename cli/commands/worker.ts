import type { Command } from 'commander';
import { loadSettings } from '@/adapters/files/workspace';
import { log } from '@/adapters/log';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { observe } from '@/cli/serving/observe';
import { addStatusOptions, type StatusOptions, startStatusServer } from '@/cli/serving/status-server';
import { type AtStop, stayUp } from '@/cli/serving/stay-up';
import { startWorkerRole } from '@/cli/serving/worker-role';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { getWorkHealth } from '@/services/system/health';
import { readMetrics } from '@/services/system/read-metrics';

async function start(options: StatusOptions, atStop: AtStop): Promise<void> {
  observe('worker');
  loadSettings();
  const status_url = await startStatusServer(options, {
    health: getWorkHealth,
    metrics: () => readMetrics(LOCAL_ACTOR),
  });
  atStop((await startWorkerRole()).close);
  report({ status: 'ready', status_url }, () =>
    [...(status_url ? [`Status  ${status_url}`] : []), 'The worker is waiting for jobs. Press Ctrl-C to stop.'].join(
      '\n',
    ),
  );
  log.info('Started.');
}

export function define(command: Command): void {
  addStatusOptions(command).action((options: StatusOptions) => stayUp((atStop) => start(options, atStop)));
  addExamples(command, ['worker --workspace ~/agents', 'worker --status-port 4702']);
}
