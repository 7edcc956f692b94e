import { and, asc, eq, type SQL } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { storableLabel } from '@/core/label';
import { captures } from '@/db/schema/captures';
import { CAPTURE_LABELS, labelConditions } from './query/conditions';

/** Calls that share a time, as those of a file without times do, are in the order in which their history grew. */
export const SESSION_ORDER: SQL[] = [asc(captures.timestamp), asc(captures.input_tokens), asc(captures.id)];

/** The captures of a session that the actor may read. Several teams may have one of that name. */
export function inSession(actor: Actor, session: string, labels: { team?: string }): SQL | undefined {
  return and(labelConditions(actor, CAPTURE_LABELS, labels), eq(captures.session, storableLabel(session)));
}
