import { type Actor, DEFAULT_TEAM, TEAM_ROLES, type TeamRole } from './actor';

/** Stands for whoever can open the data folder. Until they choose an address, theirs is one that cannot exist. */
export const OWNER = { id: 'owner', name: 'owner', email: 'owner@skillgauge.invalid', admin: true } as const;

export const INVITATION_DAYS = { usual: 7, most: 30 } as const;

export interface Membership {
  team: string;
  role: TeamRole;
  /** It comes from a group at the identity provider, and is worked out again at each sign-in. */
  from_groups?: true;
}

/** What a person has, or an invitation grants. */
export interface Rights {
  admin: boolean;
  teams: Membership[];
}

export const NO_RIGHTS: Rights = { admin: false, teams: [] };

/** `admin` and `teams` are the higher of what they were given by hand and what their groups give them. */
export interface Person extends Rights {
  id: string;
  name: string;
  email: string | null;
  home_team: string | null;
  signed_in_at: Date | null;
  /** Their account is linked to an identity provider, and has no password. */
  single_sign_on: boolean;
  /** They are a server admin only by a group at that provider. */
  admin_from_groups: boolean;
}

export interface Invitation extends Rights {
  id: string;
  email: string;
  invited_by: string | null;
  expires_at: Date;
}

export function roleIn({ teams }: Rights, team: string): TeamRole | null {
  return teams.find((membership) => membership.team === team)?.role ?? null;
}

export function outranks(role: TeamRole, other: TeamRole | null): boolean {
  return other === null || TEAM_ROLES.indexOf(role) > TEAM_ROLES.indexOf(other);
}

export function hasRights({ admin, teams }: Rights): boolean {
  return admin || teams.length > 0;
}

export function describeRights({ admin, admin_from_groups, teams }: Rights & { admin_from_groups?: boolean }): string {
  const source = (isFromGroups?: boolean): string => (isFromGroups ? ' (by group)' : '');
  const roles = teams.map(({ team, role, from_groups }) => `${role} of ${team}${source(from_groups)}`);
  const parts = [...(admin ? [`server admin${source(admin_from_groups)}`] : []), ...roles];
  return parts.join(', ') || 'no team';
}

/** The team that they chose while it is still theirs, or else one that they can add to. */
function homeTeam(person: Person): string {
  const { admin, teams, home_team } = person;
  if (home_team !== null && (admin || roleIn(person, home_team))) return home_team;
  return (teams.find(({ role }) => role !== 'viewer') ?? (admin ? undefined : teams[0]))?.team ?? DEFAULT_TEAM;
}

export function actorOf(person: Person): Actor {
  const { id, name, email, admin, teams } = person;
  const roles = Object.fromEntries(teams.map(({ team, role }) => [team, role]));
  return { kind: 'user', user_id: id, name, handle: email ?? undefined, team: homeTeam(person), admin, roles };
}
