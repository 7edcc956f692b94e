import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { importedAnnotations } from '@/core/captures/annotation';
import { readCapture } from '@/core/captures/read-capture';
import { timingOf } from '@/core/captures/timing';
import type { CaptureDetail, ContextBlock } from '@/core/captures/views';
import { wholeBlocks } from '@/core/context/logged-history';
import { splitContext } from '@/core/context/split-context';
import { mergeBilling } from '@/core/dialects/billing';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { priceGaps } from '@/core/prices/price-call';
import { describeGap } from '@/core/prices/price-gap';
import type { Billable, Billing } from '@/core/records/capture';
import { viewOfChanges } from '@/core/records/file-changes';
import { BILLED_COUNTS } from '@/core/records/media';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { runs } from '@/db/schema/runs';
import { teams } from '@/db/schema/teams';
import { trials } from '@/db/schema/trials';
import { may, readableTeams } from '@/services/authorize';
import { loadAnnotations } from './annotations';
import { loggedPrompts } from './logged-prompts';
import { priceOverrides } from './pricing/price-overrides';
import { callsOf, priceUnpriced } from './pricing/reprice';
import { loadRecords } from './query/load-records';
import { summaryOf } from './query/summary';

/** A trial's searches and token counts are summed, and its tier and region are the first that any of its calls has. */
function totalBilling(calls: Billable[]): Billing {
  const stated = calls.map(({ billing }) => billing);
  const totals = BILLED_COUNTS.map((key) => [key, sum(stated.map((billing) => billing?.[key] ?? 0)) || undefined]);
  return mergeBilling(Object.fromEntries(totals), ...stated) ?? {};
}

/** A capture in full. One that the actor may not read gets the same error as one that does not exist. */
export async function getCapture(actor: Actor, id: string): Promise<CaptureDetail> {
  const readable = readableTeams(actor, captures.team);
  await priceUnpriced();
  const [found] = isUuid(id)
    ? await db()
        .select({
          row: captures,
          trial: trials,
          preview: captureContents.preview,
          failure: captureContents.failure,
          expired_until: teams.expired_until,
          agent: runs.agent,
          agent_version: runs.agent_version,
        })
        .from(captures)
        .innerJoin(teams, eq(teams.name, captures.team))
        .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
        .leftJoin(trials, eq(trials.capture_id, captures.id))
        .leftJoin(runs, eq(runs.id, captures.run_id))
        .where(and(eq(captures.id, id), readable))
    : [];
  if (!found) throw new SkillgaugeError('not_found', `There is no capture with the id "${id}".`);

  const { row, trial } = found;
  const record = (await loadRecords([row])).get(row.id) ?? null;
  const capture = record && readCapture(record);
  const unrecorded: ContextBlock[] = row.input_tokens
    ? [{ kind: 'unrecorded', name: 'Content not kept', tokens: row.input_tokens }]
    : [];
  const rebuilt = capture && (await loggedPrompts([row])).get(row.id);
  const calls = callsOf(row);
  const gaps = row.cost_pico === null ? priceGaps(calls, await priceOverrides()) : [];
  return {
    ...summaryOf(row, found.preview, found.failure),
    billing: totalBilling(calls),
    unpriced_reasons: gaps.map(describeGap),
    dialect: capture?.exchanges.at(-1)?.dialect ?? null,
    prompt: trial?.prompt_id ?? record?.prompt ?? null,
    trial: trial?.trial ?? record?.trial ?? null,
    replayed_calls: trial?.replayed?.calls.length ?? 0,
    agent: found.agent,
    agent_version: found.agent_version,
    text: capture?.text ?? '',
    error: capture?.error ?? null,
    conversation: capture?.conversation ?? [],
    tool_calls: capture?.tool_calls ?? [],
    file_changes: record?.file_changes ? viewOfChanges(record.file_changes) : null,
    assertions: (capture ?? trial)?.assertions ?? [],
    context: rebuilt ? wholeBlocks(rebuilt, row.input_tokens ?? 0) : capture ? splitContext(capture) : unrecorded,
    timing: record && capture ? timingOf(capture, record) : [],
    annotations: [...importedAnnotations(record), ...((await loadAnnotations([row.id])).get(row.id) ?? [])],
    cause: row.cause_id,
    deletable: may(actor, 'administer', row.team),
    content_expired: record === null && found.expired_until !== null && row.timestamp <= found.expired_until,
    record,
  };
}
