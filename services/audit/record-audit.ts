import type { Actor } from '@/core/access/actor';
import type { AuditEvent } from '@/core/audit/audit-entry';
import { storableJson } from '@/core/text';
import { type Database, db, type Transaction } from '@/db/client';
import { auditEntries } from '@/db/schema/audit-entries';

/** Pass the change's own transaction, so that neither is kept without the other. */
export async function recordAudit(actor: Actor, event: AuditEvent, tx: Database | Transaction = db()): Promise<void> {
  // People choose their own names, and two keys can share one.
  const name = actor.handle && actor.handle !== actor.name ? `${actor.name} (${actor.handle})` : actor.name;
  await tx
    .insert(auditEntries)
    .values(storableJson({ ...event, detail: event.detail ?? {}, actor_kind: actor.kind, actor: name }));
}
