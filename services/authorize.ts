import { type Column, inArray, type SQL, sql } from 'drizzle-orm';
import type { Actor, Role } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';

/** `change` covers running benchmarks, adding skills and deciding on proposals. */
export type Permission = 'ingest' | 'read' | 'change' | 'administer';

const GRANTS: Record<Role, readonly Permission[]> = {
  ingest: ['ingest'],
  viewer: ['read'],
  member: ['ingest', 'read', 'change'],
  admin: ['ingest', 'read', 'change', 'administer'],
};

const WORDING: Record<Permission, string> = {
  ingest: 'add captures to',
  read: 'read',
  change: 'make changes in',
  administer: 'administer',
};

/** By role: a server admin has every permission in the other teams too. */
export function teamsWith(actor: Actor, permission: Permission): string[] {
  return Object.entries(actor.roles)
    .filter(([, role]) => GRANTS[role].includes(permission))
    .map(([team]) => team);
}

export function may(actor: Actor, permission: Permission, team: string): boolean {
  return actor.admin || teamsWith(actor, permission).includes(team);
}

export function mayAnywhere(actor: Actor, permission: Permission): boolean {
  return actor.admin || teamsWith(actor, permission).length > 0;
}

export function authorize(actor: Actor, permission: Permission, team: string = actor.team): void {
  if (may(actor, permission, team)) return;
  throw new SkillgaugeError(
    'forbidden',
    `${actor.kind === 'key' ? 'This key' : 'You'} may not ${WORDING[permission]} the team "${team}".`,
  );
}

/** Refuses an actor that has the permission in no team. */
export function authorizeAnywhere(actor: Actor, permission: Permission): void {
  if (!mayAnywhere(actor, permission)) authorize(actor, permission);
}

/** The condition that keeps a query to the teams where the actor has the permission. Refuses an actor with none. */
export function permittedTeams(actor: Actor, permission: Permission, teamColumn: Column): SQL {
  authorizeAnywhere(actor, permission);
  return actor.admin ? sql`true` : inArray(teamColumn, teamsWith(actor, permission));
}

export function readableTeams(actor: Actor, teamColumn: Column): SQL {
  return permittedTeams(actor, 'read', teamColumn);
}

/** For what concerns every team at once. */
export function authorizeAdmin(actor: Actor, action: string): void {
  if (!actor.admin) throw new SkillgaugeError('forbidden', `Only a server admin may ${action}.`);
}
