import { isDeepStrictEqual } from 'node:util';
import { BLOAT_QUOTE } from '@/core/alerts/alert';
import { withoutQuotes } from '@/core/erasure/without-quotes';
import type { JsonObject } from '@/core/json';
import { pg } from '@/db/client';
import { refreshTeam } from '@/services/captures/analysis/refresh-sessions';
import { catchUpIndex } from '@/services/captures/search/write-index';
import { lockTeam } from '@/services/captures/store/lock-team';
import { sweepSeenSkills } from '@/services/skills/recover-skills';
import { sweepBlocks } from './sweep-blocks';
import { sweepReplays } from './sweep-replays';

/** The JSON columns that quote captures beside their ids. */
const QUOTING = { proposals: ['evidence', 'effect', 'comparison'], loops: ['history'] };

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

async function sweepRow(table: string, columns: string[], id: string): Promise<void> {
  await pg().begin(async (tx) => {
    const [row] = await tx<JsonObject[]>`select ${tx(columns)} from ${tx(table)} where id = ${id} for no key update`;
    const gone = await tx<{ id: string }[]>`
      select id from unnest(${JSON.stringify(row).match(UUID) ?? []}::uuid[]) as id
      where not exists (select from capture_contents where capture_id = id)`;
    const swept = withoutQuotes(row, new Set(gone.map(({ id }) => id)));
    for (const column of columns) {
      if (isDeepStrictEqual(swept?.[column], row?.[column])) continue;
      await tx`update ${tx(table)} set ${tx(column)} = ${JSON.stringify(swept?.[column])}::text::jsonb where id = ${id}`;
    }
  });
}

/** Removes, from the team's proposals and loops, the quotes of captures whose content is gone. */
async function sweepQuotes(team: string): Promise<void> {
  for (const [table, columns] of Object.entries(QUOTING)) {
    const rows = await pg()<{ id: string }[]>`select id from ${pg()(table)} where team = ${team}`;
    for (const { id } of rows) await sweepRow(table, columns, id);
  }
}

/**
 * A review goes with its turn's message, also where another record of the same call has taken that capture's place. If
 * only something else that the model was shown has gone, the turn keeps the person's own words, and loses the model's.
 */
async function sweepReviews(team: string): Promise<void> {
  await pg()`
    delete from reviews where team = ${team}
      and not exists (select from capture_contents where capture_contents.capture_id = reviews.capture_id)`;
  await pg()`
    update reviews set correction = quote, topic = null, source_ids = null
    where team = ${team} and exists (
      select from unnest(source_ids) as id where not exists (select from capture_contents where capture_id = id))`;
}

/** A draft's tests may quote any capture that its model was shown. The file that it wrote is the team's own, and stays. */
async function sweepDrafts(team: string): Promise<void> {
  await pg()`
    update drafts set tests = '[]', message = null, cancel_requested = true
    where team = ${team} and json_array_length(tests) > 0 and exists (
      select from unnest(source_ids) as id where not exists (select from capture_contents where capture_id = id))`;
}

/**
 * Removes the quoted text from all alerts raised up to `before`, since an alert does not record which captures it
 * quotes.
 */
export async function unquoteAlerts(team: string, before: Date): Promise<void> {
  await pg()`
    update alerts set text = rtrim(split_part(text, ${BLOAT_QUOTE}, 1))
    where team = ${team} and kind = 'bloat' and created_at <= ${before} and strpos(text, ${BLOAT_QUOTE}) > 0`;
}

/**
 * Removes shared and derived copies of content that was dropped. It works only from what is in the database, so the
 * hourly job can finish the sweep of a process that was killed.
 */
export async function sweepTeam(team: string): Promise<void> {
  await sweepReplays(team);
  const [due] = await pg()<{ sweep_due: string | null }[]>`select sweep_due from teams where name = ${team}`;
  await sweepQuotes(team);
  await sweepReviews(team);
  await sweepDrafts(team);
  await sweepSeenSkills(team);
  await refreshTeam(team);
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`
      delete from failure_causes where team = ${team} and not exists (select from captures where cause_id = failure_causes.id)`;
    await tx`
      delete from search_segments where team = ${team} and not indexed
        and not exists (select from capture_contents where capture_id = any(capture_ids))`;
  });
  await sweepBlocks(team);
  await catchUpIndex({ team });
  await pg()`
    update teams set sweep_due = null
    where name = ${team} and sweep_due = ${due?.sweep_due ?? null} and not exists (select from loose_blocks where team = name)`;
}
