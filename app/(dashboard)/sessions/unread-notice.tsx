import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/notice';
import { AutoRefresh } from '@/components/ui/refresh';
import type { Actor } from '@/core/access/actor';
import { plural } from '@/core/format/number';
import { countUnreadSessions } from '@/services/captures/analysis/refresh-sessions';

/** Shows while sessions that an earlier version stored are being read again, and keeps the page up with that. */
export async function UnreadNotice({ actor }: { actor: Actor }): Promise<ReactNode> {
  const unread = await countUnreadSessions(actor);
  if (unread === 0) return null;
  return (
    <Notice tone="accent" title={`Still reading ${plural(unread, 'session')} that an earlier version stored`}>
      Until a worker has read them, their turns, skills and signals are missing, and their failures keep their old
      causes. Nothing has to be imported again.
      <AutoRefresh everyMs={5000} />
    </Notice>
  );
}
