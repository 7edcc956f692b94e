import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type Paging, pageOf } from '@/core/page-of';
import { setupKey } from '@/core/runs/history';
import {
  GRID_FILTERS,
  type GridFilter,
  type GridRow,
  mostPressingFirst,
  type PromptStanding,
  standingOf,
} from '@/core/runs/prompt-grid';
import type { RunListing } from '@/core/runs/run';
import { searchPrompts } from '@/core/search-list';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { readableTeams } from '@/services/authorize';

const TEXT_CHARACTERS = 300;
const PAGE_SIZE = 40;

const TALLY = {
  passed: sql<number>`count(*) filter (where ${trials.passed} and not ${trials.errored})::int`.as('passed'),
  trials: sql<number>`count(*) filter (where not ${trials.errored})::int`.as('scored'),
};

export interface GridQuery {
  show?: GridFilter;
  q?: string | null;
  page?: number;
}

export interface PromptGridPage {
  rows: GridRow[];
  /** Of the prompts that match the search. */
  counts: Record<string, number>;
  paging: Paging;
}

/** Each prompt's text in the newest run that has it. */
function promptTexts(scope: SQL | undefined): Promise<{ id: string; text: string }[]> {
  return db()
    .selectDistinctOn([trials.prompt_id], {
      id: trials.prompt_id,
      text: sql<string>`left(${trials.prompt_text}, ${TEXT_CHARACTERS})`,
    })
    .from(trials)
    .innerJoin(runs, eq(runs.id, trials.run_id))
    .where(scope)
    .orderBy(trials.prompt_id, sql`${runs.created_at} desc`);
}

/** A prompt's counts come as one short text, since a large benchmark's runs have millions of them. */
async function standings(scope: SQL | undefined, shown: RunListing[]): Promise<PromptStanding[]> {
  const setups = shown.map(setupKey);
  const cells = db()
    .select({ run_id: trials.run_id, prompt_id: trials.prompt_id, ...TALLY })
    .from(trials)
    .innerJoin(runs, eq(runs.id, trials.run_id))
    .where(scope)
    .groupBy(trials.prompt_id, trials.run_id)
    .as('cells');
  const place = sql`array_position(${sql.param(shown.map(({ id }) => id))}::uuid[], ${cells.run_id}) - 1`;
  const counts = sql<string>`array_to_json(array_agg(array[${place}, ${cells.passed}, ${cells.trials}]))::text`;
  const rows = await db().select({ id: cells.prompt_id, counts }).from(cells).groupBy(cells.prompt_id);
  return rows.map(({ id, counts }) => {
    const own = (JSON.parse(counts) as [number, number, number][]).sort(([a], [b]) => a - b);
    return standingOf(
      id,
      own.map(([run, passed, trials]) => ({ setup: setups[run] ?? '', passed, trials })),
    );
  });
}

async function rowsOf(scope: SQL | undefined, shown: RunListing[], ids: string[]): Promise<GridRow[]> {
  const wanted = and(scope, inArray(trials.prompt_id, ids));
  const [texts, cells] = await Promise.all([
    promptTexts(wanted),
    db()
      .select({
        key: sql<string>`${trials.run_id} || ${trials.prompt_id}`,
        cell: {
          ...TALLY,
          capture_id: sql<string>`(array_agg(${trials.capture_id} order by ${trials.errored}, ${trials.passed}, ${trials.trial}))[1]`,
        },
      })
      .from(trials)
      .innerJoin(runs, eq(runs.id, trials.run_id))
      .where(wanted)
      .groupBy(trials.run_id, trials.prompt_id),
  ]);
  const byKey = new Map(cells.map(({ key, cell }) => [key, cell]));
  return ids.map((id) => ({
    id,
    text: texts.find((prompt) => prompt.id === id)?.text ?? '',
    cells: shown.map((run) => byKey.get(run.id + id) ?? null),
  }));
}

/** How a page of prompts fared in each of these runs, oldest first. It reads counts alone, and no capture. */
export async function getPromptGrid(
  actor: Actor,
  shown: RunListing[],
  { show = 'all', q = null, page = 1 }: GridQuery = {},
): Promise<PromptGridPage> {
  const runIds = shown.map(({ id }) => id);
  const scope = and(readableTeams(actor, runs.team), inArray(trials.run_id, runIds));
  const found = q ? new Set(searchPrompts(await promptTexts(scope), q).map(({ id }) => id)) : null;
  const all = (await standings(scope, shown)).filter(({ id }) => found?.has(id) ?? true);
  const { items, paging } = pageOf(
    mostPressingFirst(all.filter((row) => show === 'all' || row[show])),
    page,
    PAGE_SIZE,
  );
  const sizes = GRID_FILTERS.map((filter) => [filter, all.filter((row) => row[filter]).length]);
  const ids = items.map(({ id }) => id);
  return { rows: await rowsOf(scope, shown, ids), counts: { all: all.length, ...Object.fromEntries(sizes) }, paging };
}
