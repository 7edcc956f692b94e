import { eq, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type CaptureFilters, captureFiltersSchema } from '@/core/captures/filters';
import { linesOfCapture } from '@/core/importers/capture-lines';
import { asArray } from '@/core/json';
import { type CaptureRecord, isLog, withLabels } from '@/core/records/record';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { parseTeamInput } from '@/services/team-named';
import { loadAnnotations } from './annotations';
import { priceUnpriced } from './pricing/reprice';
import { cursorAt, timeOrder } from './query/cursor';
import { withAnswer, withInferred } from './query/load-records';
import { narrowCaptures } from './query/narrow-captures';
import { readWithAnswers } from './query/read-records';
import { usdOrNull } from './query/summary';
import { usageOnlyRecord } from './query/usage-only-record';

const PAGE = 100;

/** Captures with all that Skillgauge has filled in, oldest first. */
export async function* exportCaptures(actor: Actor, filters: CaptureFilters = {}): AsyncIterable<CaptureRecord> {
  const wanted = await parseTeamInput(actor, captureFiltersSchema, filters);
  await priceUnpriced();
  let cursor: string | undefined;
  do {
    const page = await db()
      .select({
        row: captures,
        trial: trials,
        run: runs.name,
        agent: runs.agent,
        agent_version: runs.agent_version,
        loaded_skills: sql<string[]>`array(select skill from skill_loads where capture_id = ${captures.id} order by 1)`,
      })
      .from(captures)
      .leftJoin(trials, eq(trials.capture_id, captures.id))
      .leftJoin(runs, eq(runs.id, captures.run_id))
      .where(await narrowCaptures(actor, wanted, { limit: PAGE, cursor, direction: '>' }))
      .orderBy(timeOrder('>'))
      .limit(PAGE);
    const notes = await loadAnnotations(page.map(({ row }) => row.id));
    for await (const stored of readWithAnswers(page.map((entry) => ({ ...entry.row, entry })))) {
      const { row, trial, run, agent, agent_version, loaded_skills } = stored.row.entry;
      const answered = stored.record && withAnswer(stored.record, stored.answer, row.tool_wait_ms);
      // A capture may have been labelled since it was stored, and a log's project put right.
      const project = isLog(row.origin) && row.origin !== 'otlp' ? row.project : (answered?.project ?? row.project);
      const record = answered && withLabels(answered, { project, user: answered.user || row.user });
      const filledIn = {
        timestamp: row.timestamp.toISOString(),
        session: row.session,
        cost_usd: usdOrNull(row.cost_pico) ?? undefined,
        replayed_cost_usd: trial?.replayed?.cost_usd ?? undefined,
        agent: agent ?? undefined,
        agent_version: agent_version ?? undefined,
      };
      const line = withInferred(record ?? usageOnlyRecord(row, { trial, run, loaded_skills }), filledIn);
      const added = notes.get(row.id);
      const annotations = added && [...asArray(line.annotations), ...added];
      yield { team: row.team, ...withInferred(line, { annotations }), ...(annotations && { annotations }) };
    }
    const last = page[PAGE - 1];
    cursor = last && cursorAt(last.row);
  } while (cursor);
}

/** The same as lines that `import` reads back without loss: one a capture, or more for one that no line can hold. */
export async function* exportLines(actor: Actor, filters: CaptureFilters = {}): AsyncIterable<string[]> {
  for await (const record of exportCaptures(actor, filters)) yield linesOfCapture(JSON.stringify(record));
}
