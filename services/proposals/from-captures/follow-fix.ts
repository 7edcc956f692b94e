import { and, desc, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { describeStep, FROM_CAPTURES, isMomentBenchmark } from '@/core/benchmarks/from-captures/moment-benchmark';
import type { FixSource } from '@/core/proposals/proposal';
import { judgeRecurrence, type Recurrence, type SessionCount } from '@/core/proposals/recurrence';
import { trafficName } from '@/core/skills/loads';
import { excerpt } from '@/core/text';
import { db, pg } from '@/db/client';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { isUnread } from '@/services/review/unread-turns';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { recoverSkills } from '@/services/skills/recover-skills';
import { findTarget, type NamedTarget } from './fix-target';

/** Only so many of the skill's newest loads count, on each side of the approval. */
const LOADS = 500;
const MOST_FIXES = 10;

type Approved = Pick<ProposalRow, 'team' | 'skill' | 'candidate_version_id'> & { decided_at: Date };

interface Session {
  met: boolean;
  older_text: boolean;
  unreviewed: boolean;
}

/**
 * A load of a known version is of older text if that version was there before the fix, and has another SKILL.md. A
 * session whose content is not kept is left out, since its failures have no known cause and would look like none.
 */
function sessionsOf(fix: Approved, target: NamedTarget, side: 'before' | 'after'): Promise<Session[]> {
  const sql = pg();
  const { team, decided_at } = fix;
  const skill = trafficName(fix.skill);
  const onSide = side === 'before' ? sql`timestamp < ${decided_at}` : sql`timestamp >= ${decided_at}`;
  const textOf = sql`jsonb_path_query_first(files, '$[*] ? (@.path == "SKILL.md").hash')`;
  const here = sql`team = ${team} and session = used.session and timestamp >= used.since and ${onSide}`;
  // The same error is in a routine group, which names no skill, where the agent fixed it by itself.
  const setAside = sql`
    select other.id from failure_causes own join failure_causes other using (team, kind, error)
    where own.id = ${target.id} and other.routine and other.category is not distinct from own.category`;
  const met =
    target.kind === 'failure'
      ? sql`exists (select from captures where ${here} and (cause_id = ${target.id} or (active_skill = ${skill} and cause_id in (${setAside}))))`
      : sql`exists (select from signals where ${here} and kind = 'corrected' and skill = ${skill}
          and (select topic from reviews where reviews.turn_id = signals.turn_id) = any(${target.topics}::text[]))`;
  return sql<Session[]>`
    select ${met} as met, older_text, ${target.kind === 'correction'} and exists (
      select from turns join capture_contents using (capture_id)
      where turns.team = ${team} and turns.session = used.session and started_at > used.since and ${isUnread()}
    ) as unreviewed
    from (
      select session, min(load.timestamp) as since, bool_or(exists (
        select from skill_versions where id = load.version_id and created_at < ${decided_at}
          and ${textOf} <> (select ${textOf} from skill_versions where id = ${fix.candidate_version_id})
      )) as older_text
      from (
        select * from skill_loads where skill = ${skill} and team = ${team} and ${onSide} order by timestamp desc limit ${LOADS}
      ) load join captures on captures.id = load.capture_id
      where exists (select from capture_contents where capture_id = captures.id) group by session
    ) used`;
}

async function recurrenceOf(fix: Approved, target: NamedTarget): Promise<Recurrence> {
  const [earlier, since] = await Promise.all([sessionsOf(fix, target, 'before'), sessionsOf(fix, target, 'after')]);
  const countOf = (sessions: Session[]): SessionCount => ({
    met: sessions.filter(({ met }) => met).length,
    sessions: sessions.filter(({ met, unreviewed }) => met || !unreviewed).length,
  });
  const current = since.filter(({ older_text }) => !older_text);
  const [before, after] = [countOf(earlier), countOf(current)];
  return {
    ...judgeRecurrence(before, after),
    before,
    after,
    on_older_text: since.length - current.length,
    unreviewed: current.length - after.sessions,
  };
}

/** What a proposal from real sessions is for, and once it is approved, whether that still happens. Null for any other. */
export async function sourceOfFix(actor: Actor, row: ProposalRow): Promise<FixSource | null> {
  const run = await requireRunRow(actor, row.run_id);
  const benchmark = run.variant === FROM_CAPTURES && (await loadSpec(run)).benchmark;
  if (!benchmark || !isMomentBenchmark(benchmark)) return null;
  const target = await findTarget(actor, benchmark.moments.target.id);
  const { decided_at } = row;
  const isFollowed = target && decided_at && row.status === 'approved';
  if (isFollowed) await refreshSessions(actor).then(() => recoverSkills(actor));
  // The run's copy of a moment goes with the next sweep, and is not shown until then.
  const kept = await pg()<{ capture_id: string }[]>`
    select capture_id from capture_contents
    where capture_id = any(${benchmark.prompts.map(({ recorded }) => recorded.capture_id)}::uuid[])`;
  const prompts = benchmark.prompts.filter(({ recorded }) =>
    kept.some((row) => row.capture_id === recorded.capture_id),
  );
  return {
    ...benchmark.moments.target,
    title: target?.title ?? null,
    moments: prompts.map(({ id, text, recorded }) => ({
      id,
      capture_id: recorded.capture_id,
      asked: excerpt(text, 200),
      step: excerpt(describeStep(recorded), 200),
      mistake: recorded.mistake && excerpt(recorded.mistake.summary, 200),
    })),
    recurrence: isFollowed ? await recurrenceOf({ ...row, decided_at }, target) : null,
  };
}

export type FollowedFix = Pick<ProposalRow, 'id' | 'approved_version'> & { decided_at: string; source: FixSource };

/** A skill's newest approved fixes from real sessions. */
export async function followFixes(actor: Actor, skill: { team: string; name: string }): Promise<FollowedFix[]> {
  const { team, status, decided_at, run_id } = proposals;
  const rows = await db()
    .select({ row: proposals })
    .from(proposals)
    .innerJoin(runs, and(eq(runs.id, run_id), eq(runs.variant, FROM_CAPTURES)))
    .where(
      and(eq(status, 'approved'), eq(team, skill.team), eq(proposals.skill, skill.name), readableTeams(actor, team)),
    )
    .orderBy(desc(decided_at))
    .limit(MOST_FIXES);
  const fixes: FollowedFix[] = [];
  for (const { row } of rows) {
    const source = await sourceOfFix(actor, row);
    const { id, approved_version } = row;
    if (source) fixes.push({ id, approved_version, decided_at: (row.decided_at as Date).toISOString(), source });
  }
  return fixes;
}
