import type { Sql, TransactionSql } from 'postgres';
import { pg } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import { lockTeam } from './lock-team';

type Labelled = Pick<CaptureRow, 'id' | 'user' | 'project'>;

export interface NewLabels extends Labelled {
  /** The projects that give way to the new one, since nobody chose them. */
  guesses: string[];
}

async function changesOf(sql: Sql | TransactionSql, team: string, wanted: Map<string, NewLabels>): Promise<Labelled[]> {
  const stored = await sql<Labelled[]>`
    select id, "user", project from captures where id = any(${[...wanted.keys()]}::uuid[]) and team = ${team}`;
  return stored.flatMap((was) => {
    const given = wanted.get(was.id) as NewLabels;
    const user = was.user ?? given.user;
    const isOpen = was.project === null || given.guesses.includes(was.project);
    const project = isOpen ? (given.project ?? was.project) : was.project;
    return user === was.user && project === was.project ? [] : { id: was.id, user, project };
  });
}

/** Gives stored captures the labels that they lack. It takes the team's lock only if there is something to change. */
export async function labelStored(team: string, labels: NewLabels[]): Promise<void> {
  const wanted = new Map(labels.filter(({ user, project }) => user || project).map((given) => [given.id, given]));
  if (wanted.size === 0 || (await changesOf(pg(), team, wanted)).length === 0) return;
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    const changes = await changesOf(tx, team, wanted);
    const ids = changes.map(({ id }) => id);
    await adjustRollups(tx, ids, -1);
    await tx`
      update captures set "user" = change."user", project = change.project
      from json_populate_recordset(null::captures, ${JSON.stringify(changes)}::text::json) as change
      where captures.id = any(${ids}::uuid[]) and captures.id = change.id`;
    await adjustRollups(tx, ids, 1);
  });
}
