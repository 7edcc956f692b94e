import { and, isNotNull } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { failureCauses } from '@/db/schema/failure-causes';
import { signals } from '@/db/schema/sessions';
import { readableTeams } from '@/services/authorize';

/** The skills that a cause or a signal names, which are the values that the `skill` filter can take. */
export async function failingSkills(actor: Actor): Promise<string[]> {
  const found = await Promise.all(
    [failureCauses, signals].map((table) =>
      db()
        .selectDistinct({ skill: table.skill })
        .from(table)
        .where(and(readableTeams(actor, table.team), isNotNull(table.skill))),
    ),
  );
  return [...new Set(found.flat().flatMap(({ skill }) => skill ?? []))].sort();
}
