import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { createKey } from '@/services/access/keys';
import { cursorAt, type Place } from '@/services/captures/query/cursor';
import { signedInPerson } from '@/testing/people';
import { LONG_SESSION } from './traffic';

/** Somebody who reads, with one of each thing that they can open. */
export type Subjects = Record<
  | 'team'
  | 'capture'
  | 'session'
  | 'coding_session'
  | 'coding_capture'
  | 'coding_turn'
  | 'cursor'
  | 'cause'
  | 'run'
  | 'baseline'
  | 'benchmark'
  | 'skill'
  | 'review'
  | 'draft'
  | 'proposal'
  | 'loop',
  string
> & { cookie: string; key: string };

export const VIEWERS = { admin: 'platform', member: 'legal' };
export type Viewer = keyof typeof VIEWERS;

/** The admin opens things of the largest team. The member is in the smallest, which has 1% of the traffic. */
export async function subjectsOf(viewer: Viewer): Promise<Subjects> {
  const [team, admin] = [VIEWERS[viewer], viewer === 'admin'];
  const skill = `${team}-orders`;
  const [deep] = await pg()<Place[]>`
    select id, timestamp from captures where timestamp < now() - interval '80 days' order by timestamp desc limit 1`;
  const [found] = await pg()<Subjects[]>`
    select captures.id as capture, captures.session, cause_id as cause, runs.id as run, baseline_id as baseline, benchmark_id as benchmark,
      coding.session as coding_session, coding.id as coding_capture,
      (select id from drafts where team = ${team} limit 1) as draft,
      (select id from review_tasks where ${team} = any(teams) order by created_at desc limit 1) as review,
      (select number::text from turns where session = coding.session and coding.id = any(capture_ids)) as coding_turn,
      (select id from proposals where team = ${team} and status = 'pending' order by created_at desc limit 1) as proposal,
      (select id from loops where team = ${VIEWERS.member} order by created_at desc limit 1) as loop
    from (select * from captures where team = ${team} and cause_id is not null order by failure_kind <> 'tool', timestamp desc limit 1) as captures, runs,
      (select id, session from captures where project = ${`${team}-code`} order by input_tokens desc limit 1) as coding
    where runs.team = ${team} and runs.name = ${`${skill}-v10`}`;
  if (!deep || !found) throw new Error(`The team ${team} is not filled.`);
  const { cookie } = await signedInPerson({ admin, roles: { [team]: 'member' } });
  const { key } = await createKey(LOCAL_ACTOR, { team, role: viewer });
  return { ...found, team, skill, cookie, key, cursor: cursorAt(deep), session: admin ? LONG_SESSION : found.session };
}
