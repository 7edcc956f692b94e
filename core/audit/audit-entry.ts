import type { Actor } from '@/core/access/actor';

/** Everything that the audit log records, with the words that lead up to its target. */
export const AUDIT_ACTIONS = {
  'proposal.approve': 'Approved a fix to',
  'proposal.reject': 'Rejected a fix to',
  'skill.restore': 'Restored an earlier version of',
  'skill.draft': 'Had tests drafted for',
  'skill.remove': 'Removed the skill',
  'skill.put_back': 'Put back the skill',
  'key.create': 'Created the key',
  'key.revoke': 'Revoked the key',
  'invitation.create': 'Invited',
  'invitation.revoke': 'Revoked the invitation of',
  'invitation.accept': 'Joined as',
  'role.change': 'Changed the role of',
  'user.remove': 'Removed the account of',
  'user.email': 'Set the email address',
  'user.link': 'Linked single sign-on to',
  'sign_in.accept': 'Signed in as',
  'sign_in.refuse': 'Refused the sign-in of',
  'password.change': 'Changed the password of',
  'password.link': 'Made a reset link for',
  'password.reset': 'Reset the password of',
  'price.set': 'Set the price of',
  'price.remove': 'Removed the price of',
  'price.reprice': 'Repriced',
  'price.update': 'Updated the price table from',
  'price.reset': 'Removed the price table from',
  'budget.set': 'Set the budget of',
  'budget.remove': 'Removed the budget of',
  'team.keep': 'Changed what is kept for',
  'losses.dismiss': 'Dismissed the loss of',
  'team.retention': 'Changed how long content is kept for',
  'team.review': 'Changed the daily review of',
  'capture.delete': 'Deleted the capture',
  'session.delete': 'Deleted the session',
  'user.delete': 'Deleted the captures of the user',
  'backup.restore': 'Restored the backup',
  'backup.resume': 'Resumed the restored work of',
} as const;

export type AuditAction = keyof typeof AUDIT_ACTIONS;

/** The actions' first words, by which they can be asked for together. */
export const AUDIT_SUBJECTS: string[] = [
  ...new Set(Object.keys(AUDIT_ACTIONS).map((name) => name.replace(/\..*/, ''))),
];

/** Flat facts such as counts, ids and settings. Never a secret, nor captured content. */
export type AuditDetail = Record<string, string | number | boolean | null | undefined>;

export interface AuditEvent {
  action: AuditAction;
  /** Null for what concerns the whole server, which only server admins then see. */
  team: string | null;
  target: string;
  detail?: AuditDetail;
}

export interface AuditEntry extends Required<AuditEvent> {
  id: number;
  timestamp: Date;
  actor_kind: Actor['kind'];
  actor: string;
}

export function describeDetail({ from, to, ...rest }: AuditDetail): string {
  const facts = Object.entries(rest).filter(([, value]) => value !== null && value !== undefined);
  const change = from === undefined && to === undefined ? [] : [`${from ?? 'none'} → ${to ?? 'none'}`];
  return [...change, ...facts.map(([name, value]) => `${name.replaceAll('_', ' ')}: ${value}`)].join(', ');
}
