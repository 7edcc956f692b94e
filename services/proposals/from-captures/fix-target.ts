import { and, eq, isNotNull } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { FixTarget } from '@/core/benchmarks/from-captures/moment-benchmark';
import { isUuid } from '@/core/digest';
import { signalGroupId } from '@/core/failures/signal-groups';
import { causeTitle } from '@/core/failures/wording';
import { db } from '@/db/client';
import { failureCauses } from '@/db/schema/failure-causes';
import { reviews } from '@/db/schema/reviews';
import { readableTeams } from '@/services/authorize';

export interface NamedTarget extends FixTarget {
  team: string;
  /** As traffic names it. */
  skill: string | null;
  title: string;
  /** Of a correction: its topic in each of the ways that reviews have spelled it. */
  topics: string[];
}

/** The failure group or the recurring correction of this id, if the actor may read it. */
export async function findTarget(actor: Actor, id: string): Promise<NamedTarget | null> {
  if (!isUuid(id)) return null;
  const [cause] = await db()
    .select()
    .from(failureCauses)
    .where(and(eq(failureCauses.id, id), readableTeams(actor, failureCauses.team)));
  if (cause) return { kind: 'failure', id, team: cause.team, skill: cause.skill, title: causeTitle(cause), topics: [] };
  const known = await db()
    .selectDistinct({ team: reviews.team, skill: reviews.skill, subject: reviews.topic })
    .from(reviews)
    .where(and(isNotNull(reviews.topic), readableTeams(actor, reviews.team)))
    .orderBy(reviews.topic);
  const same = known.filter((each) => signalGroupId({ ...each, tool: null }) === id);
  const topics = same.flatMap(({ subject }) => subject ?? []);
  const [first] = same;
  return first
    ? { kind: 'correction', id, team: first.team, skill: first.skill, title: topics[0] ?? '', topics }
    : null;
}
