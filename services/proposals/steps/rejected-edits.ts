import { and, desc, eq, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { changedWords } from '@/core/proposals/edits-from-text';
import { changedTexts } from '@/core/proposals/file-changes';
import { MOST_REJECTED, type RejectedEdit } from '@/core/proposals/proposer-request';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { getSkillVersion } from '@/services/skills/get-version';

const IS_REJECTED: SQL = eq(proposals.status, 'rejected');
/** One that a successor replaced has a `decided_at`, and was not turned down. */
const IS_DISCARDED: SQL | undefined = and(eq(proposals.status, 'discarded'), isNull(proposals.decided_at));

/** What was tried on a skill and turned down, the newest first. */
export async function rejectedEdits({ team, name }: SkillVersion): Promise<RejectedEdit[]> {
  const wonLater = sql`exists (select from proposals as later
    where later.candidate_version_id = proposals.candidate_version_id and later.status in ('pending', 'approved', 'stale'))`;
  const turnedDown = sql`(${IS_REJECTED} or (${IS_DISCARDED} and not ${wonLater}))`;
  const rows = await db()
    .select({ edits: proposals.edits, reason: proposals.reason, status: proposals.status })
    .from(proposals)
    .where(and(eq(proposals.team, team), eq(proposals.skill, name), turnedDown, sql`${proposals.edits} <> '[]'`))
    // Reviewers' rejections come first, since a test would not catch the same edit again.
    .orderBy(desc(IS_REJECTED), desc(proposals.created_at))
    .limit(MOST_REJECTED);
  return rows.map(({ edits, reason, status }) => ({
    edits,
    reason: status === 'rejected' ? `A reviewer rejected it${reason ? `: ${reason}` : '.'}` : (reason ?? ''),
  }));
}

function changeBetween(base: SkillSnapshot, next: SkillSnapshot): string {
  return JSON.stringify(changedTexts(base, next).map((change) => [change.path, changedWords(change)]));
}

/** Why a change is not worth testing, if a reviewer has rejected the same one on any version of the skill. */
export async function rejectedBefore(actor: Actor, base: SkillVersion, next: SkillSnapshot): Promise<string | null> {
  const rows = await db()
    .select({ before: proposals.base_version_id, after: proposals.candidate_version_id, reason: proposals.reason })
    .from(proposals)
    .where(and(eq(proposals.team, base.team), eq(proposals.skill, base.name), IS_REJECTED))
    .orderBy(desc(proposals.decided_at));
  const change = rows.length > 0 && changeBetween(base, next);
  for (const { before, after, reason } of rows) {
    if (
      after !== null &&
      changeBetween(await getSkillVersion(actor, before), await getSkillVersion(actor, after)) === change
    )
      return `A reviewer rejected the same edit before, so it is not tested again.${reason ? ` Their reason: ${reason}` : ''}`;
  }
  return null;
}

/** The same, if this very text has lost a test against this run. */
export async function lostBefore(runId: string, candidateId: string): Promise<string | null> {
  const same = and(eq(proposals.run_id, runId), eq(proposals.candidate_version_id, candidateId));
  const [latest] = await db()
    .select({ lost: sql<boolean>`${IS_DISCARDED}`, reason: proposals.reason })
    .from(proposals)
    .where(and(same, isNotNull(proposals.effect)))
    .orderBy(desc(proposals.created_at))
    .limit(1);
  return latest?.lost ? `The same edit failed its test before, so it is not tested again. ${latest.reason}` : null;
}
