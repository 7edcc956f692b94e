export const ROLE_NAMES = ['web', 'proxy', 'worker'] as const;

/** What a server process, or a thread of `serve`, is there for. */
export type RoleName = (typeof ROLE_NAMES)[number];
