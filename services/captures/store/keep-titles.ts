import type { TransactionSql } from 'postgres';
import type { CaptureEvent } from '@/core/records/events';
import type { PreparedCapture } from './prepared-capture';

const isTitle = ({ type }: CaptureEvent): boolean => type === 'title';

/**
 * Only a client's log has the title that it gave a session. Where a logged call gives way to the gateway's capture of the
 * same call, that one takes the title. Call it once the batch is written.
 */
export async function keepTitles(tx: TransactionSql, team: string, known: Map<PreparedCapture, string>): Promise<void> {
  for (const [{ row, content }, id] of known) {
    const title = id !== row.id && content?.event_texts?.[row.events?.findIndex(isTitle) ?? -1];
    if (!title) continue;
    const [kept] = await tx<{ events: CaptureEvent[] | null; event_texts: string[] | null }[]>`
      select events, event_texts from captures join capture_contents on capture_id = id
      where id = ${id} and team = ${team} and not indirect`;
    if (!kept) continue;
    const events: CaptureEvent[] = kept.events?.some(isTitle)
      ? kept.events
      : [...(kept.events ?? []), { type: 'title' }];
    const texts = events.map((event, at) => (isTitle(event) ? title : (kept.event_texts?.[at] ?? '')));
    await tx`
      with texts as (update capture_contents set event_texts = ${tx.json(texts)} where capture_id = ${id}),
        titled as (update captures set events = ${tx.json(events)} where id = ${id} returning session)
      insert into stale_sessions (team, session) select ${team}, session from titled on conflict do nothing`;
  }
}
