import type { Actor } from '@/core/access/actor';
import type { DeletionKind, DeletionRequest } from '@/core/erasure/deletion';
import { SkillgaugeError } from '@/core/errors';
import { pg } from '@/db/client';
import { requireCaptureRow } from '@/services/captures/query/capture-row';
import { findRepeating } from './find-repeating';
import type { Condition } from './in-batches';
import { listRetention, requireAdministered } from './retention';
import { countDiscarded } from './sweep-replays';

const COLUMNS: Record<DeletionKind, string> = { capture: 'id', session: 'session', user: 'user' };

/** What a deletion removes from one team. */
export interface TeamDeletion {
  team: string;
  captures: number;
  sessions: number;
  cost_pico: string | null;
  repeating: number;
  proposals: number;
}

export function selectedBy({ kind, target }: DeletionRequest): Condition {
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
export async function planDeletion(actor: Actor, request: DeletionRequest): Promise<TeamDeletion[]> {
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
