export const ROLES = ['ingest', 'viewer', 'member', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULT_TEAM = 'default';

/** Whoever is acting. Every service takes one first. */
export interface Actor {
  kind: 'local' | 'user' | 'key';
  /** How approvals and other records name this actor. */
  name: string;
  /** Where its captures, skills and runs go unless it names another team. */
  team: string;
  /** An admin may do everything in every team. */
  admin: boolean;
  roles: Readonly<Record<string, Role>>;
}

/** The command line, the worker and the gateway's own storing: whoever can open the data folder owns it. */
export const LOCAL_ACTOR: Actor = { kind: 'local', name: 'local', team: DEFAULT_TEAM, admin: true, roles: {} };
