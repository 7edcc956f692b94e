import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { setupKey } from '@/core/benchmark/history';
import { type GridRow, gridRows } from '@/core/benchmark/prompt-grid';
import type { RunListing } from '@/core/benchmark/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { readableTeams } from '@/services/access/authorize';

const TEXT_CHARACTERS = 300;

/** How each prompt fared in each of these runs, oldest first. It reads counts alone, and no capture. */
export async function getPromptGrid(actor: Actor, shown: RunListing[]): Promise<GridRow[]> {
  const columns = shown.map((run) => ({ id: run.id, setup: setupKey(run) }));
  const ids = columns.map(({ id }) => id);
  const scope = and(readableTeams(actor, runs.team), inArray(trials.run_id, ids));
  const [cells, prompts] = await Promise.all([
    db()
      .select({
        run_id: trials.run_id,
        prompt_id: trials.prompt_id,
        passed: sql<number>`count(*) filter (where ${trials.passed} and not ${trials.errored})::int`,
        trials: sql<number>`count(*) filter (where not ${trials.errored})::int`,
        capture_id: sql<string>`(array_agg(${trials.capture_id} order by ${trials.errored}, ${trials.passed}, ${trials.trial}))[1]`,
      })
      .from(trials)
      .innerJoin(runs, eq(runs.id, trials.run_id))
      .where(scope)
      .groupBy(trials.run_id, trials.prompt_id),
    db()
      .selectDistinctOn([trials.prompt_id], {
        id: trials.prompt_id,
        text: sql<string>`left(${trials.prompt_text}, ${TEXT_CHARACTERS})`,
      })
      .from(trials)
      .innerJoin(runs, eq(runs.id, trials.run_id))
      .where(scope)
      .orderBy(trials.prompt_id, sql`${runs.created_at} desc`),
  ]);
  return gridRows(prompts, columns, cells);
}
