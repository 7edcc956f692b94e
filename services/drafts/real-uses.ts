import type { RealUse } from '@/core/drafts/draft-request';
import { trafficName } from '@/core/skills/loads';
import { pg } from '@/db/client';
import { keepsUsageOnly } from '@/services/teams/usage-only';

export type SourcedUse = RealUse & { capture_id: string };

const MOST = { requests: 20, failures: 5, corrections: 5 };
/** Uses are looked for among this many of the newest loads. */
const LOADS = 200;

/**
 * What people asked of a skill, how it failed and how they corrected it, newest first. The tests become the team's, so
 * they draw on no other team's sessions.
 */
export async function realUses(team: string, skill: string): Promise<SourcedUse[]> {
  if (await keepsUsageOnly(team)) return [];
  const name = trafficName(skill);
  return pg()<SourcedUse[]>`
    with loads as (
      select capture_id, prompt, timestamp from skill_loads where skill = ${name} and team = ${team}
      order by timestamp desc limit ${LOADS}
    ), requests as (
      select distinct on (prompt) capture_id, prompt as text, timestamp from loads join capture_contents using (capture_id)
      where prompt <> '' order by prompt, timestamp desc
    ), failures as (
      select distinct on (cause_id) id as capture_id, failure as text, timestamp
      from captures join capture_contents on capture_id = id
      where team = ${team} and session in (select session from loads join captures on id = capture_id)
        and active_skill = ${name} and cause_id is not null and not routine and failure <> ''
      order by cause_id, timestamp desc
    )
    (select 'request' as kind, capture_id, text from requests order by timestamp desc limit ${MOST.requests})
    union all (select 'failure', capture_id, text from failures order by timestamp desc limit ${MOST.failures})
    union all (
      select 'correction', capture_id, quote from reviews join capture_contents using (capture_id)
      where team = ${team} and skill = ${name} and quote <> '' order by reviewed_at desc limit ${MOST.corrections})`;
}
