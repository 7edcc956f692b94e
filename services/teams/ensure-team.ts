import { sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { type Database, db, type Transaction } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { findTeams, isStoredTeam } from '@/services/team-named';

/** The team that a label means, which is created if there is none in any letter case. */
export async function findOrCreateTeam(name: string, within: Database | Transaction = db()): Promise<string> {
  if (await isStoredTeam(storableLabel(name), within)) return storableLabel(name);
  return within.transaction(async (tx) => {
    // A unique index cannot do this, since older data may have teams that differ only in case.
    await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('new team', 0))`);
    const [team] = await findTeams(name, tx);
    await tx.insert(teams).values({ name: team }).onConflictDoNothing();
    return team;
  });
}

/** Creates the team if it is new. The caller has got its name from `teamNamed`, and checked that its actor may use it. */
export async function ensureTeam(name: string, tx: Database | Transaction = db()): Promise<void> {
  const team = await findOrCreateTeam(name, tx);
  if (team !== name) throw new SkillgaugeError('conflict', `The team "${name}" is spelled "${team}".`);
}

/** The team of a capture. Only a server admin's label can make a team, and a team that is not the actor's is refused as it was spelled. */
export async function teamOfLabel(actor: Actor, label: string): Promise<string> {
  if (actor.admin) return findOrCreateTeam(label);
  if (Object.hasOwn(actor.roles, label)) return label;
  return (await findTeams(label)).find((team) => Object.hasOwn(actor.roles, team)) ?? storableLabel(label);
}
