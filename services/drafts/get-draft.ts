import { and, desc, eq, getTableColumns, not, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import type { Draft } from '@/core/drafts/draft';
import { isUnderWay } from '@/core/drafts/wording';
import { SkillgaugeError } from '@/core/errors';
import { label, pageLimit } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { isSimulatedModel } from '@/core/models/simulated';
import { maskSecrets } from '@/core/secrets/mask';
import { db } from '@/db/client';
import { type DraftRow, drafts } from '@/db/schema/drafts';
import { authorize, authorizeAnywhere, readableTeams } from '@/services/authorize';
import { findSkillVersion } from '@/services/skills/get-version';
import { awaitsWorker, isHeld } from '@/services/tasks/take-task';
import { parseTeamInput } from '@/services/team-named';
import { checkDraftNeeds, IS_UNFINISHED } from './work-draft';

export const draftQuerySchema = z.object({
  team: z.string().optional(),
  skill: label.optional(),
  limit: pageLimit.default(20),
});

/** Newest first. A command's draft whose process has died reads as interrupted, since only a worker's is taken up again. */
export async function findDraftRows(actor: Actor, condition: SQL | undefined, limit: number): Promise<DraftRow[]> {
  authorizeAnywhere(actor, 'read');
  const rows = await db()
    .select({ ...getTableColumns(drafts), is_held: isHeld(drafts) })
    .from(drafts)
    .where(and(condition, readableTeams(actor, drafts.team)))
    .orderBy(desc(drafts.created_at))
    .limit(limit);
  return rows.map(({ is_held, ...row }) =>
    isUnderWay(row) && !is_held ? { ...row, status: row.for_workers ? 'queued' : 'interrupted' } : row,
  );
}

function toDraft(row: DraftRow): Draft {
  const { id, team, skill, version, model, drafter_model, agent, status, stage, message, file, real_uses } = row;
  return {
    ...{ id, team, skill, version, model, drafter_model, agent, status, stage, message, file, real_uses },
    trials: row.trials,
    simulated: [model, drafter_model].some(isSimulatedModel),
    tests: row.tests.map(({ id, kind, text, outcome, note, capture_id }) => ({
      id,
      kind,
      text: maskSecrets(text),
      outcome,
      note: note && maskSecrets(note),
      capture_id,
    })),
    run_id: row.run_id,
    baseline_id: row.baseline_id,
    budget_usd: row.max_cost_usd,
    spent_usd: row.spent_usd ?? (row.unpriced_tokens > 0 ? null : 0),
    tokens: row.spent_tokens ?? 0,
    created_at: row.created_at,
  };
}

async function requireRow(actor: Actor, id: string): Promise<DraftRow> {
  const [row] = isUuid(id) ? await findDraftRows(actor, eq(drafts.id, id), 1) : [];
  if (!row) throw new SkillgaugeError('not_found', `There is no draft "${id}".`);
  return row;
}

export async function getDraft(actor: Actor, id: string): Promise<Draft> {
  return toDraft(await requireRow(actor, id));
}

/** Newest first. */
export async function listDrafts(actor: Actor, input: object): Promise<Draft[]> {
  const { team, skill, limit } = await parseTeamInput(actor, draftQuerySchema, input);
  const wanted = and(
    team ? eq(drafts.team, team) : undefined,
    skill ? eq(drafts.skill, storableLabel(skill)) : undefined,
  );
  return (await findDraftRows(actor, wanted, limit)).map(toDraft);
}

/** What it has paid for stays, and the next draft of the skill goes on from there. */
export async function cancelDraft(actor: Actor, id: string): Promise<Draft> {
  const row = await requireRow(actor, id);
  authorize(actor, 'change', row.team);
  if (isUnderWay(row)) {
    const isOpen = and(eq(drafts.id, id), IS_UNFINISHED);
    await db().update(drafts).set({ cancel_requested: true }).where(isOpen);
    await db()
      .update(drafts)
      .set({ status: 'cancelled', message: 'It was cancelled.' })
      .where(and(isOpen, not(isHeld(drafts))));
  }
  return getDraft(actor, id);
}

export function queuedDrafts(): Promise<{ draft_id: string }[]> {
  return db()
    .select({ draft_id: drafts.id })
    .from(drafts)
    .where(sql`${IS_UNFINISHED} and ${awaitsWorker(drafts, 'draft')}`);
}

/** Throws if this worker lacks something that the draft needs. */
export async function checkQueuedDraft(actor: Actor, id: string): Promise<void> {
  const row = await requireRow(actor, id);
  await checkDraftNeeds(row, await findSkillVersion(actor, { team: row.team, name: row.skill, version: row.version }));
}
