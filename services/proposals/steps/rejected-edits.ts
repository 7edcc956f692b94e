import { and, desc, eq, sql } from 'drizzle-orm';
import { MOST_REJECTED, type RejectedEdit } from '@/core/improvement/proposer-request';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';

/** What was tried on a skill and turned down, the newest first. One that a successor replaced was not turned down. */
export async function rejectedEdits({ team, skill }: { team: string; skill: string }): Promise<RejectedEdit[]> {
  const turnedDown = sql`(${proposals.status} = 'rejected' or (${proposals.status} = 'discarded' and ${proposals.decided_at} is null))`;
  const rows = await db()
    .select({ edits: proposals.edits, reason: proposals.reason, status: proposals.status })
    .from(proposals)
    .where(and(eq(proposals.team, team), eq(proposals.skill, skill), turnedDown, sql`${proposals.edits} <> '[]'`))
    // A reviewer's word is worth more than a failed test, which would only fail again.
    .orderBy(desc(eq(proposals.status, 'rejected')), desc(proposals.created_at))
    .limit(MOST_REJECTED);
  return rows.map(({ edits, reason, status }) => ({
    edits,
    reason: status === 'rejected' ? `A reviewer rejected it${reason ? `: ${reason}` : '.'}` : (reason ?? ''),
  }));
}
