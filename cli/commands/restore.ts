import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeCounts } from '@/core/backup/manifest';
import { describePaused } from '@/core/backup/paused-work';
import { formatDateTime } from '@/core/time/time';
import { countPaused } from '@/services/backup/paused-work';
import { restore } from '@/services/backup/restore';
import { startDatabase } from '@/services/database';

export function define(command: Command): void {
  command
    .argument('<file>', 'a file that "backup" wrote')
    .option('--replace', 'discard the data that the database holds')
    .action(async (file: string, options: { replace?: boolean }) => {
      await startDatabase();
      const backup = await restore(LOCAL_ACTOR, file, options);
      const taken = formatDateTime(backup.created_at, 'UTC');
      const paused = await countPaused(LOCAL_ACTOR);
      const work = describePaused(paused);
      const waiting = work && `\nPaused until you run "skillgauge resume": ${work}.`;
      report(
        { ...backup, paused },
        () => `Restored ${describeCounts(backup.counts)}, from the backup of ${taken} (UTC).${waiting}`,
      );
    });
  addExamples(command, ['restore monday.backup', 'restore monday.backup --replace']);
}
