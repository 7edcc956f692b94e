import type { Command } from 'commander';
import { addExamples } from '@/cli/options';
import { report } from '@/cli/output';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describePaused } from '@/core/backup/paused-work';
import { resumePaused } from '@/services/backup/paused-work';
import { startDatabase } from '@/services/database';

const NOTHING = 'Nothing is paused. To finish a run that stopped early, use "skillgauge run FILE --resume".';

export function define(command: Command): void {
  command.action(async () => {
    await startDatabase();
    const resumed = await resumePaused(LOCAL_ACTOR);
    const work = describePaused(resumed);
    report({ resumed }, () => (work ? `Resumed ${work}.` : NOTHING));
  });
  addExamples(command, ['resume']);
}
