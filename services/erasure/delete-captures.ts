import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { type Deletion, type DeletionKind, type DeletionRequest, deletionRequestSchema } from '@/core/erasure/deletion';
import { tombstoneKey } from '@/core/erasure/tombstones';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { db, pg } from '@/db/client';
import { tombstones } from '@/db/schema/erasures';
import { teams } from '@/db/schema/teams';
import { recordAudit } from '@/services/audit/record-audit';
import { requireCaptureRow } from '@/services/captures/query/capture-row';
import { usdOrNull } from '@/services/captures/query/summary';
import { parseTeamInput } from '@/services/team-named';
import { dropContent } from './drop-content';
import { eraseCaptures, forgetAnswers } from './erase-captures';
import { findRepeating } from './find-repeating';
import { type Condition, HAS_CONTENT, inBatches } from './in-batches';
import { purgeSpool } from './purge-spool';
import { listRetention, requireAdministered } from './retention';
import { storeLeftTrials } from './store-left-trials';
import { countDiscarded } from './sweep-replays';
import { sweepTeam, unquoteAlerts } from './sweep-team';

const COLUMNS: Record<DeletionKind, string> = { capture: 'id', session: 'session', user: 'user' };

/** What a deletion removes from one team. */
interface TeamDeletion {
  team: string;
  captures: number;
  sessions: number;
  cost_pico: string | null;
  repeating: number;
  proposals: number;
}

function selectedBy({ kind, target }: DeletionRequest): Condition {
  return () => pg()`${pg()(COLUMNS[kind])} = ${target}`;
}

async function teamsOf(actor: Actor, { kind, target, team }: DeletionRequest): Promise<string[]> {
  if (team !== undefined) await requireAdministered(actor, team);
  if (kind === 'capture') {
    const row = await requireCaptureRow(actor, target, 'administer');
    if ((team ?? row.team) === row.team) return [row.team];
    throw new SkillgaugeError('not_found', `That capture belongs to the team "${row.team}".`);
  }
  return team === undefined ? (await listRetention(actor)).map((each) => each.team) : [team];
}

/**
 * Counts what would be deleted in each team. A team that the request names is included even if it has no such captures,
 * since some may still be waiting in a gateway's spool.
 */
async function planDeletion(actor: Actor, request: DeletionRequest): Promise<TeamDeletion[]> {
  const { kind, target, team: named } = request;
  const selected = selectedBy(request);
  const found = await pg()<Omit<TeamDeletion, 'repeating' | 'proposals'>[]>`
    select team, count(*)::int as captures, count(distinct session)::int as sessions, sum(cost_pico)::text as cost_pico
    from captures where team = any(${await teamsOf(actor, request)}::text[]) and ${selected()} group by team order by team`;
  if (found.length === 0) {
    if (named !== undefined)
      return [{ team: named, captures: 0, sessions: 0, cost_pico: null, repeating: 0, proposals: 0 }];
    throw new SkillgaugeError('not_found', `No capture has the ${kind} "${target}".`);
  }
  const parts: TeamDeletion[] = [];
  for (const part of found) {
    const { ids } = await findRepeating(part.team, selected);
    const proposals = await countDiscarded(part.team, () => pg()`(${selected()} or id = any(${ids}::uuid[]))`);
    parts.push({ ...part, repeating: ids.length, proposals });
  }
  return parts;
}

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
    sum(parts.map((part) => part[key]));
  const costs = parts.flatMap(({ cost_pico }) => (cost_pico === null ? [] : BigInt(cost_pico)));
  return {
    kind: request.kind,
    target: request.target,
    deleted: request.confirm,
    teams: parts.map(({ team }) => team),
    captures: total('captures'),
    sessions: total('sessions'),
    cost_usd: usdOrNull(costs.length > 0 ? costs.reduce((a, b) => a + b) : null),
    repeating: total('repeating'),
    proposals: total('proposals'),
  };
}
