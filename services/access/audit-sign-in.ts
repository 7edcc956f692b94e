import type { Actor } from '@/core/access/actor';
import { actorOf, type Person } from '@/core/access/person';
import { recordAudit } from '@/services/audit/record-audit';
import { clientOf } from './client-address';
import { isWithinLimit } from './limit-attempts';

type Method = 'password' | 'link' | 'single sign-on';

/** Refusals recorded in five minutes. Anyone can cause them, and the audit log is never trimmed. */
export const REFUSALS_RECORDED = { source: 20, all: 200 } as const;
const CAUSE_LENGTH = 300;

const VISITOR: Actor = { kind: 'user', name: 'Someone not signed in', team: '', admin: false, roles: {} };

export function auditSignIn(person: Person, method: Method, headers: Headers): Promise<void> {
  const detail = { method, address: clientOf(headers).address || undefined };
  const target = person.email ?? person.name;
  return recordAudit(actorOf(person), { action: 'sign_in.accept', team: null, target, detail });
}

interface Refused {
  method: Method;
  reason: string;
  email?: string | null;
  /** Who the identity provider says they are. No flood of other refusals then keeps theirs out of the log. */
  subject?: string;
  cause?: string;
}

export async function auditRefusal(
  { method, reason, email, subject, cause }: Refused,
  headers: Headers,
): Promise<void> {
  const { address } = clientOf(headers);
  if (!(await isWithinLimit(['refused', subject ?? address], REFUSALS_RECORDED.source))) return;
  if (subject === undefined && !(await isWithinLimit(['refused'], REFUSALS_RECORDED.all))) return;
  const detail = { method, reason, cause: cause?.slice(0, CAUSE_LENGTH), address: address || undefined };
  await recordAudit(VISITOR, { action: 'sign_in.refuse', team: null, target: email ?? 'an unknown person', detail });
}
