import type { Command } from 'commander';
import { loadSettings } from '@/adapters/files/workspace';
import { note, report } from '@/cli/output';
import { stayUp } from '@/cli/serving/stay-up';
import { startWorker } from '@/worker/start-worker';

export function define(command: Command): void {
  command.action(() =>
    stayUp(async (atStop) => {
      loadSettings();
      atStop((await startWorker(note)).close);
      report({ status: 'ready' }, () => 'The worker is waiting for jobs. Press Ctrl-C to stop.');
    }),
  );
}
