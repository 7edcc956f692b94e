import { eq } from 'drizzle-orm';
import type { z } from 'zod';
import { loadSettings } from '@/adapters/files/workspace';
import { type Actor, DEFAULT_TEAM } from '@/core/access/actor';
import { teamsMeant } from '@/core/access/team-name';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { parseInput } from '@/core/parse-input';
import { type Database, db, type Transaction } from '@/db/client';
import { teams } from '@/db/schema/teams';

function declaredTeams(): string[] {
  try {
    return Object.keys(loadSettings().teams);
  } catch {
    // Commands that need no settings work while the file has a mistake.
    return [];
  }
}

export async function isStoredTeam(name: string, tx: Database | Transaction = db()): Promise<boolean> {
  return (await tx.$count(teams, eq(teams.name, name))) > 0;
}

/** The teams that a name can mean, oldest first. A team that is yet to be stored goes by `skillgauge.yaml`, if it is there. */
export async function findTeams(name: string, tx: Database | Transaction = db()): Promise<[string, ...string[]]> {
  const label = storableLabel(name);
  if (label === DEFAULT_TEAM || (await isStoredTeam(label, tx))) return [label];
  const stored = await tx.select({ name: teams.name }).from(teams).orderBy(teams.created_at, teams.name);
  const names = stored.map((row) => row.name);
  const [oldest, ...others] = teamsMeant(label, names);
  if (oldest !== undefined) return [oldest, ...others];
  return [[DEFAULT_TEAM, ...declaredTeams()].find((team) => teamsMeant(label, [team]).length > 0) ?? label];
}

/** A name from outside, as its team spells it. Nobody learns from this how a team that is not theirs is spelled. */
export async function teamNamed(actor: Actor, name: string): Promise<string> {
  const label = storableLabel(name);
  if (Object.hasOwn(actor.roles, label)) return label;
  const meant = (await findTeams(label)).filter((team) => actor.admin || Object.hasOwn(actor.roles, team));
  if (meant.length <= 1) return meant[0] ?? label;
  const message = `"${label}" could be ${meant.map((team) => `"${team}"`).join(' or ')}. Spell it as one of them.`;
  throw new SkillgaugeError('invalid', message, { problems: [{ field: 'team', message }] });
}

/** The same for the `team` of a request, if it has one. */
export async function withTeamNamed<Given extends { team?: string | null }>(
  actor: Actor,
  given: Given,
): Promise<Given> {
  return given.team ? { ...given, team: await teamNamed(actor, given.team) } : given;
}

/** `parseInput` for a request that may name a team. */
export async function parseTeamInput<Schema extends z.ZodType<{ team?: string }>>(
  actor: Actor,
  schema: Schema,
  input: object,
): Promise<z.output<Schema>> {
  return withTeamNamed(actor, parseInput(schema, input));
}
