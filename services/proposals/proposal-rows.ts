import { and, eq, getTableColumns, inArray, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { CANCELLED, type ProposalListing, type ProposalStatus } from '@/core/proposals/proposal';
import type { SkillVersion } from '@/core/skills/skill';
import { type Database, db, type Transaction } from '@/db/client';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { authorize, type Permission, readableTeams } from '@/services/authorize';

/** A command that is silent for this long has ended. A worker's proposal goes to another worker instead. */
const ABANDONED_SECONDS = 120;

const { edits: _edits, evidence: _evidence, comparison: _comparison, ...listed } = getTableColumns(proposals);

/** Every column but the large ones. */
export const LISTED_COLUMNS = listed;

/**
 * Every read does this first. A tested proposal is stale exactly while the skill's current version is neither its base
 * nor its own patch, applied by hand. One whose process has died has failed.
 */
export async function settleProposals(): Promise<void> {
  const isApplied = sql`
    exists (select from skill_versions where id = proposals.candidate_version_id and version = skills.current_version)
    and not exists (select from proposals as twin
      where twin.status = 'approved' and twin.candidate_version_id = proposals.candidate_version_id)`;
  const fitting = sql`case when skills.current_version <> proposals.base_version and not (${isApplied}) then 'stale' else 'pending' end`;
  await db().execute(sql`
    update proposals set status = ${fitting} from skills
    where skills.team = proposals.team and skills.name = proposals.skill
      and proposals.status in ('pending', 'stale') and proposals.status <> ${fitting}`);
  await db().execute(sql`
    update proposals set status = 'failed', stage = null, reason = 'The process that was preparing it ended.'
    where status = 'preparing' and not for_workers and heartbeat_at < now() - make_interval(secs => ${ABANDONED_SECONDS})`);
}

/**
 * Discards the proposals that this one was made from: the stale ones, those of the same text, and
 * once it is approved, all of them. Until it has won its test they stay open, in case it does not.
 */
export async function retireReplaced(actor: Actor, id: string): Promise<void> {
  await db().execute(sql`
    with recursive earlier as (
      select parent_id as id from proposals where id = ${id}
      union select parent_id from proposals join earlier using (id))
    update proposals set status = 'discarded', reason = 'A revised proposal has taken its place.',
      decided_by = ${actor.name}, decided_at = now()
    from earlier, proposals as latest
    where proposals.id = earlier.id and proposals.status in ('pending', 'stale') and latest.id = ${id}
      and (latest.status = 'approved' or latest.status = 'pending' and (proposals.base_version_id <> latest.base_version_id
        or proposals.candidate_version_id = latest.candidate_version_id))`);
}

export async function requireProposalRow(
  actor: Actor,
  id: string,
  permission: Permission = 'read',
): Promise<ProposalRow> {
  const readable = readableTeams(actor, proposals.team);
  await settleProposals();
  const [row] = isUuid(id)
    ? await db()
        .select()
        .from(proposals)
        .where(and(eq(proposals.id, id), readable))
    : [];
  if (!row) throw new SkillgaugeError('not_found', `There is no proposal "${id}".`);
  authorize(actor, permission, row.team);
  return row;
}

/** Changes a proposal only while it has one of these statuses, and says whether it had. */
export async function updateProposal(
  id: string,
  statuses: ProposalStatus[],
  changes: PgUpdateSetSource<typeof proposals>,
  tx: Database | Transaction = db(),
): Promise<boolean> {
  const rows = await tx
    .update(proposals)
    .set(changes)
    .where(and(eq(proposals.id, id), inArray(proposals.status, statuses)))
    .returning({ id: proposals.id });
  return rows.length > 0;
}

export function decidedBy(actor: Actor): Pick<ProposalRow, 'decided_by' | 'decided_at'> {
  return { decided_by: actor.name, decided_at: new Date() };
}

export function toListing(row: Omit<ProposalRow, 'edits' | 'evidence' | 'comparison'>): ProposalListing {
  const {
    base_version_id: _base,
    candidate_version_id: _candidate,
    stage_run_id: _run,
    for_workers: _queued,
    executor: _executor,
    heartbeat_at: _beat,
    ...shown
  } = row;
  const cancelled = row.status === 'failed' && row.reason === CANCELLED;
  return {
    ...shown,
    cancelled,
    created_at: row.created_at.toISOString(),
    decided_at: row.decided_at?.toISOString() ?? null,
  };
}

/** The columns by which a proposal names the version that it edits. */
export function baseColumns({
  team,
  name,
  version,
  id,
}: SkillVersion): Pick<ProposalRow, 'team' | 'skill' | 'base_version' | 'base_version_id'> {
  return { team, skill: name, base_version: version as number, base_version_id: id };
}
