import { BLOAT_QUOTE } from '@/core/alerts/alert';
import { pg } from '@/db/client';
import { lockTeam } from '@/services/captures/store/lock-team';
import { sweepBlocks } from './sweep-blocks';
import { sweepQuotes } from './sweep-quotes';
import { sweepReplays } from './sweep-replays';

/**
 * Removes the quoted text from all alerts raised up to `before`, since an alert does not record which captures it
 * quotes.
 */
export async function unquoteAlerts(team: string, before: Date): Promise<void> {
  await pg()`
    update alerts set text = rtrim(split_part(text, ${BLOAT_QUOTE}, 1))
    where team = ${team} and kind = 'bloat' and created_at <= ${before} and strpos(text, ${BLOAT_QUOTE}) > 0`;
}

/**
 * Removes shared and derived copies of content that was dropped. It works only from what is in the database, so the
 * hourly job can finish the sweep of a process that was killed.
 */
export async function sweepTeam(team: string): Promise<void> {
  await sweepReplays(team);
  const [due] = await pg()<{ sweep_due: string | null }[]>`select sweep_due from teams where name = ${team}`;
  await sweepQuotes(team);
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`
      delete from failure_causes where team = ${team} and not exists (select from captures where cause_id = failure_causes.id)`;
  });
  await sweepBlocks(team);
  await pg()`
    update teams set sweep_due = null
    where name = ${team} and sweep_due = ${due?.sweep_due ?? null} and not exists (select from loose_blocks where team = name)`;
}
