import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type Deletion, type DeletionRequest, deletionRequestSchema } from '@/core/erasure/deletion';
import { tombstoneKey } from '@/core/erasure/tombstones';
import { storableLabel } from '@/core/label';
import { db, pg } from '@/db/client';
import { tombstones } from '@/db/schema/erasures';
import { teams } from '@/db/schema/teams';
import { recordAudit } from '@/services/audit/record-audit';
import { usdOrNull } from '@/services/captures/query/summary';
import { parseTeamInput } from '@/services/team-named';
import { dropContent } from './drop-content';
import { eraseCaptures, forgetAnswers } from './erase-captures';
import { findRepeating } from './find-repeating';
import { HAS_CONTENT, inBatches } from './in-batches';
import { planDeletion, selectedBy, type TeamDeletion } from './plan-deletion';
import { purgeSpool } from './purge-spool';
import { storeLeftTrials } from './store-left-trials';
import { sweepTeam, unquoteAlerts } from './sweep-team';

/**
 * Writes the tombstone and the audit entry. Updating the team's row waits for any batch that is being stored, and every
 * later batch sees the tombstone and drops the captures that it covers.
 */
function writeTombstone(
  actor: Actor,
  { kind, target }: DeletionRequest,
  part: TeamDeletion,
  deleted_at: Date,
): Promise<void> {
  const { team, captures, sessions, repeating } = part;
  return db().transaction(async (tx) => {
    await tx.update(teams).set({ erases: true }).where(eq(teams.name, team));
    await tx
      .insert(tombstones)
      .values({ key: kind === 'capture' ? target : tombstoneKey(team, kind, target), deleted_at })
      .onConflictDoUpdate({ target: tombstones.key, set: { deleted_at } });
    await recordAudit(actor, { action: `${kind}.delete`, team, target, detail: { captures, sessions, repeating } }, tx);
  });
}

/** The captures themselves go last, so that asking again finishes a deletion that was interrupted. */
async function deleteInTeam(actor: Actor, request: DeletionRequest, part: TeamDeletion): Promise<TeamDeletion> {
  const { team } = part;
  const at = new Date();
  await writeTombstone(actor, request, part, at);
  await storeLeftTrials(actor, team);
  const selected = selectedBy(request);
  const { sessions, ids } = await findRepeating(team, selected);
  const repeating = await inBatches(
    team,
    () => pg()`id = any(${ids}::uuid[]) and ${HAS_CONTENT()}`,
    (tx, batch) => dropContent(tx, team, batch),
  );
  const captures = await inBatches(team, selected, async (tx, batch) => {
    await forgetAnswers(tx, team, sessions, batch);
    await eraseCaptures(tx, team, batch, { at, wholeSessions: request.kind === 'session' });
  });
  await purgeSpool(team);
  if (captures > 0) await unquoteAlerts(team, at);
  await sweepTeam(team);
  return { ...part, captures, repeating };
}

/** Counts a capture, a session or a user's captures, and with `confirm` deletes them for good. */
export async function deleteCaptures(actor: Actor, input: object): Promise<Deletion> {
  const given = await parseTeamInput(actor, deletionRequestSchema, input);
  const request = { ...given, target: storableLabel(given.target) };
  const parts: TeamDeletion[] = [];
  for (const part of await planDeletion(actor, request)) {
    parts.push(request.confirm ? await deleteInTeam(actor, request, part) : part);
  }
  const total = (key: 'captures' | 'sessions' | 'repeating' | 'proposals'): number =>
    parts.reduce((sum, part) => sum + part[key], 0);
  const costs = parts.flatMap(({ cost_pico }) => (cost_pico === null ? [] : BigInt(cost_pico)));
  return {
    kind: request.kind,
    target: request.target,
    deleted: request.confirm,
    teams: parts.map(({ team }) => team),
    captures: total('captures'),
    sessions: total('sessions'),
    cost_usd: usdOrNull(costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null),
    repeating: total('repeating'),
    proposals: total('proposals'),
  };
}
