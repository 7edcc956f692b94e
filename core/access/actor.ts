/** What a person can be in a team, from the least to the most. */
export const TEAM_ROLES = ['viewer', 'member', 'admin'] as const;
export type TeamRole = (typeof TEAM_ROLES)[number];

export const ROLES = ['ingest', ...TEAM_ROLES] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULT_TEAM = 'default';

/** Whoever is acting. Every service takes one first. */
export interface Actor {
  kind: 'local' | 'user' | 'key';
  /** How approvals and other records name this actor. */
  name: string;
  /** What tells it from others of that name: a person's email address, or a key's prefix. */
  handle?: string;
  user_id?: string;
  /** Of a personal key: its person's label, which its captures get whatever they say themselves. */
  person?: string;
  /** Where its captures, skills and runs go unless it names another team. */
  team: string;
  /** A server admin may do everything in every team. */
  admin: boolean;
  roles: Readonly<Record<string, Role>>;
}

/** The `user` label of the captures that an actor adds, where they name nobody. */
export function personOf({ kind, name, handle, person }: Actor): string | undefined {
  return kind === 'user' ? (handle ?? name) : person;
}

/** The command line, the worker and the gateway's own storing: whoever can open the data folder owns it. */
export const LOCAL_ACTOR: Actor = { kind: 'local', name: 'local', team: DEFAULT_TEAM, admin: true, roles: {} };

/** Such as " · team shop", to follow a row's other labels. An install with no teams of its own needs none. */
export function teamLabel(team: string): string {
  return team === DEFAULT_TEAM ? '' : ` · team ${team}`;
}
