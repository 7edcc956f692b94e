import {
  and,
  type Column,
  eq,
  getTableColumns,
  gte,
  inArray,
  isNotNull,
  isNull,
  lt,
  or,
  type SQL,
  type SQLWrapper,
  sql,
} from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import type { CostFilters, captureFiltersSchema } from '@/core/captures/filters';
import { queryWords } from '@/core/captures/search-words';
import { isUuid } from '@/core/digest';
import { storableLabel } from '@/core/label';
import { asTsquery, type WordQuery } from '@/core/search/word-query';
import { trafficName } from '@/core/skills/loads';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { costRollups } from '@/db/schema/cost-rollups';
import { runs } from '@/db/schema/runs';
import { skillLoads } from '@/db/schema/skill-loads';
import { readableTeams } from '@/services/authorize';
import { DIMENSIONS, USES_CACHE } from '@/services/captures/rollups/rollups';
import { type Bounds, resolveRange } from '@/services/time-range';

export type Filters = z.output<typeof captureFiltersSchema>;

const LABELS = ['team', 'model', 'project', 'user', 'origin', 'skill', 'server', 'traffic'] as const;
type Label = (typeof LABELS)[number];
type Labelled = Record<Label, SQLWrapper> & { team: Column };

export const CAPTURE_LABELS: Labelled = {
  ...getTableColumns(captures),
  skill: captures.active_skill,
  server: captures.mcp_server,
  traffic: sql.raw(DIMENSIONS.traffic),
};

const USAGE = {
  unpriced: and(isNull(captures.cost_pico), or(isNotNull(captures.input_tokens), eq(captures.usage_unknown, true))),
  estimated: eq(captures.usage_estimated, true),
  cached: sql.raw(USES_CACHE),
};

/** Restricts captures, or their rollups, to the actor's teams and the labels asked for. */
export function labelConditions(
  actor: Actor,
  table: Labelled,
  filters: Partial<Record<Label, string>> & { without?: Label[] },
): SQL | undefined {
  return and(
    readableTeams(actor, table.team),
    ...LABELS.map((label) => (filters[label] ? eq(table[label], storableLabel(filters[label])) : undefined)),
    ...(filters.without ?? []).map((label) => isNull(table[label])),
  );
}

/** Restricts rollups to the actor's teams, and by every filter except the time range. */
export function rollupConditions(actor: Actor, filters: Partial<CostFilters>): SQL | undefined {
  const { failing, routine } = filters;
  return and(
    labelConditions(actor, costRollups, filters),
    failing === undefined ? undefined : sql`(${costRollups.failing} or ${costRollups.routine}) = ${failing}`,
    routine === undefined ? undefined : eq(costRollups.routine, routine),
  );
}

const idsIn = (q: string): string[] => q.trim().split(/\s+/);

/** Requires every word, the last as a prefix since someone may still be typing. Null for a list of ids. */
export function wordQuery(q: string = ''): WordQuery | null {
  const words = idsIn(q).every(isUuid) ? [] : queryWords(q);
  return words.length > 0 ? { all: words.with(-1, `${words.at(-1)}*`) } : null;
}

function searchCondition(q: string): SQL | undefined {
  const words = wordQuery(q);
  const ids = idsIn(q).filter(isUuid);
  return words
    ? or(sql`${captureContents.search} @@ ${asTsquery(words)}::tsquery`, eq(captures.session, storableLabel(q.trim())))
    : or(inArray(captures.id, ids), inArray(captures.session, ids));
}

async function runCondition(run: string): Promise<SQL> {
  const named = await db()
    .select({ id: runs.id })
    .from(runs)
    .where(or(eq(runs.name, storableLabel(run)), isUuid(run) ? eq(runs.id, run) : undefined));
  return inArray(
    captures.run_id,
    named.map(({ id }) => id),
  );
}

/** A scalar subquery, since Postgres would build the whole set of an `in` or `exists` again wherever this is tested. */
function skillCondition(skill: string): SQL {
  const loaded = and(eq(skillLoads.capture_id, captures.id), eq(skillLoads.skill, trafficName(skill)));
  return sql`(select true from ${skillLoads} where ${loaded})`;
}

export function within({ from, to }: Bounds): SQL | undefined {
  return and(from && gte(captures.timestamp, from), to && lt(captures.timestamp, to));
}

/** The conditions of a query on captures joined with their contents. */
export async function captureConditions(actor: Actor, filters: Filters): Promise<SQL | undefined> {
  const labels = labelConditions(actor, CAPTURE_LABELS, { ...filters, skill: filters.active_skill });

  // A routine capture is a failing one, and saying so lets the index of those serve.
  const { routine, failing = routine || undefined, session, run, skill, q } = filters;
  return and(
    labels,
    within(await resolveRange(filters)),
    failing === undefined ? undefined : (failing ? isNotNull : isNull)(captures.failure_kind),
    routine === undefined ? undefined : eq(captures.routine, routine),
    filters.cause ? eq(captures.cause_id, filters.cause) : undefined,
    filters.usage && USAGE[filters.usage],
    session ? eq(captures.session, storableLabel(session)) : undefined,
    run ? await runCondition(run) : undefined,
    skill ? skillCondition(skill) : undefined,
    q?.trim() ? searchCondition(q) : undefined,
  );
}
