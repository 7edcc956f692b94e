import type { Command } from 'commander';
import { interruptSignal } from '@/cli/interrupt';
import { addExamples } from '@/cli/options';
import { report, safeText } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeCounts } from '@/core/backup/manifest';
import { formatBytes } from '@/core/format/number';
import { backUp } from '@/services/backup/back-up';
import { startDatabase } from '@/services/database';

export function define(command: Command): void {
  command.argument('<file>', 'the file to write; an earlier backup there is replaced').action(async (file: string) => {
    await startDatabase();
    const backup = await backUp(LOCAL_ACTOR, file, interruptSignal());
    report(backup, () =>
      safeText(`Backed up ${describeCounts(backup.counts)} to ${file} (${formatBytes(backup.bytes)}).`),
    );
  });
  addExamples(command, ['backup monday.backup']);
}
