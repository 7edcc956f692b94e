import { readCapture } from '@/core/captures/read-capture';
import { asIfLive } from '@/core/captures/read-trial';
import { gistOf, searchExtract, searchWords } from '@/core/captures/search-words';
import { firstPrompt } from '@/core/captures/user-prompts';
import { geminiBrief } from '@/core/clients/gemini-requests';
import { costKeys } from '@/core/costs/cost-keys';
import { digest } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { causeOf, causeOfCalls } from '@/core/failures/cause';
import { declinedCommands } from '@/core/failures/signal-groups';
import { asText, objectsIn } from '@/core/json';
import { storableLabel } from '@/core/label';
import { priceCapture, priceReplayed } from '@/core/prices/price-capture';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Billable, Capture, Exchange, ReplayedPart } from '@/core/records/capture';
import { type CaptureRecord, isLog, isWhole } from '@/core/records/record';
import { readEvents, splitEvents } from '@/core/sessions/read-events';
import { programKeys } from '@/core/sessions/repeated-failures';
import { skillLoads } from '@/core/skills/loads';
import { captureId, revisableId } from '@/core/storage/capture-id';
import { withStreamsMasked } from '@/core/storage/mask-stream';
import { type PackedRecord, packRecord } from '@/core/storage/pack-record';
import { withoutContentSchema } from '@/core/storage/without-content';
import { excerpt, storableJson, storableText } from '@/core/text';
import type { CaptureRow } from '@/db/schema/captures';
import { hasTime, linksOf, statedLinks } from './prepare-links';
import { prepareTrial } from './prepare-trial';
import type { PreparedCapture, PreparedContent } from './prepared-capture';

/** Keeps a capture's cost, in 10⁻¹² dollars, inside a bigint. */
const MAX_COST_PICO = 10n ** 18n;

const label = (text: string | null | undefined): string | null => (text ? storableLabel(text) : null);

function billedCalls(exchanges: Exchange[], timestamp: number): Billable[] {
  return exchanges.map((exchange) => ({
    model: exchange.model,
    request: { model: exchange.request.model },
    provider: exchange.provider,
    timestamp: exchange.timestamp ?? timestamp,
    usage: exchange.usage,
    inner_calls: exchange.inner_calls,
    billing: exchange.billing,
    cost_usd: exchange.cost_usd,
  }));
}

/** Null if all of a trial was paid for. */
function replayedIn(
  record: CaptureRecord,
  exchanges: Exchange[],
  timestamp: number,
): Pick<ReplayedPart, 'calls' | 'verdicts' | 'reused'> | null {
  const calls = billedCalls(asIfLive(exchanges.filter(({ if_live }) => if_live)), timestamp);
  const verdicts = objectsIn(record.judge_replies).filter(({ replayed }) => replayed === true).length;
  return calls.length + verdicts > 0 ? { calls, verdicts, reused: record.replayed === true } : null;
}

/** A cost that is given for the whole cannot be shared out, so the last call carries it. */
function withCost(calls: Billable[], cost_usd: number | undefined): Billable[] {
  return cost_usd === undefined
    ? calls
    : calls.map((call, at) => ({ ...call, cost_usd: at === calls.length - 1 ? cost_usd : 0 }));
}

/** Gemini CLI's requests give a sub-agent no id, so it goes by its brief. */
function agentOf(exchange: Exchange | undefined): string | undefined {
  const brief = exchange && geminiBrief(exchange.request);
  return brief && digest(brief).slice(0, 8);
}

function contentOf(
  row: CaptureRow,
  { record, body, blocks }: PackedRecord,
  capture: Capture,
  event_texts: string[] | null,
): PreparedContent<string> {
  const ownId = record.origin === undefined || record.origin === 'upload' ? (record.id?.slice(0, 200) ?? '') : '';
  // A record of a whole conversation is previewed by its first prompt, since its last is often just a goodbye.
  const opening = isWhole(record) ? excerpt(firstPrompt(capture.conversation), 120) : '';
  const title = event_texts?.[row.events?.findIndex(({ type }) => type === 'title') ?? -1] ?? '';
  return {
    capture_id: row.id,
    preview: storableText(opening || excerpt(gistOf(capture), 120)),
    failure: capture.failure && storableText(excerpt(capture.failure.message, 300)),
    event_texts,
    declined_commands: declinedCommands(row.events ?? [], capture),
    block_hashes: blocks.map(({ hash }) => hash),
    body,
    search: searchWords(`${searchExtract(capture)} ${opening} ${title} ${ownId}`).join(' '),
  };
}

/** Masks, reads, prices, scores and packs one record. */
export function prepareCapture(
  given: CaptureRecord,
  team: string,
  prices: Record<string, PriceOverride>,
): PreparedCapture<string> {
  const packed = packRecord(withStreamsMasked(given));
  const { record } = packed;
  const capture = readCapture(record);
  const { exchanges } = capture;
  const last = exchanges.at(-1);

  const usageOnly = record.without_content ? withoutContentSchema.safeParse(record.without_content).data : undefined;
  if (usageOnly?.usage && last) capture.usage = last.usage = usageOnly.usage;
  const { usage } = capture;
  const fingerprint = usageOnly?.fingerprint ?? packed.fingerprint;
  const id = captureId(team, { record, fingerprint });
  const former_id =
    usageOnly?.id ?? (packed.former_fingerprint && captureId(team, { record, fingerprint: packed.former_fingerprint }));
  const origin = record.origin ?? 'upload';
  const timestamp = Math.trunc(capture.timestamp ?? Date.now());
  const calls = usageOnly?.billed_calls
    ? withCost(usageOnly.billed_calls, record.cost_usd)
    : billedCalls(exchanges, timestamp);
  const cost = priceCapture(calls, prices);
  if ([cost.cost_pico, cost.uncached_cost_pico].some((pico) => (pico ?? 0n) > MAX_COST_PICO)) {
    throw new SkillgaugeError('invalid', 'The cost is over the limit of $1,000,000 a capture.');
  }
  const unpaid = record.run ? (usageOnly?.replayed ?? replayedIn(record, exchanges, timestamp)) : null;
  const replayed = unpaid && { ...unpaid, calls: withCost(unpaid.calls, record.replayed_cost_usd) };
  const { answers, briefs, ...links } = usageOnly ? statedLinks(record, usageOnly) : linksOf(record, capture, team);
  const { active_skill, mcp_server } = usageOnly ?? costKeys(record, capture);
  const failure_kind = usageOnly ? usageOnly.failure_kind : (capture.failure?.kind ?? null);

  const { events, texts } = splitEvents(
    usageOnly ? storableJson(usageOnly.events ?? []) : [...readEvents(record, capture), ...briefs],
  );
  const isTrial = record.run !== undefined || origin === 'benchmark';
  const named = record.skills?.length === 1 ? (record.skills[0]?.name ?? null) : null;
  const cause = usageOnly ? null : causeOf(capture, named);

  const row: CaptureRow = {
    id,
    timestamp: new Date(timestamp),
    input_tokens: usage?.input_tokens ?? null,
    cache_read_tokens: usage?.cache_read_tokens ?? null,
    cache_write_tokens: usage?.cache_write_tokens ?? null,
    cache_write_1h_tokens: usage?.cache_write_1h_tokens ?? null,
    output_tokens: usage?.output_tokens ?? null,
    reasoning_tokens: usage?.reasoning_tokens ?? null,
    cost_pico: cost.cost_pico,
    uncached_cost_pico: cost.uncached_cost_pico,
    tool_score: (usageOnly ?? capture).tool_score,
    score_factor: (usageOnly ?? capture).score_factor,
    duration_ms: capture.duration_ms,
    ttft_ms: record.ttft_ms ?? null,
    tool_wait_ms: null,
    revision: record.revision ?? null,
    response_key: links.response_key,
    turn_key: links.turn_key,
    history_key: links.history_key,
    parent: links.parent,
    parent_id: null,
    agent: isTrial ? null : label(asText(record.agent) ?? agentOf(last)),
    events,
    programs: isTrial ? null : usageOnly ? (usageOnly.programs ?? null) : programKeys(capture.tool_calls),
    carries_skill: !isTrial && !active_skill,
    carries_server: isLog(origin) && !mcp_server,
    status: capture.status,
    tool_call_count: usageOnly?.tool_call_count ?? capture.tool_calls.length,
    usage_estimated: capture.usage_estimated,
    usage_unknown: usage === null && isLog(origin) && failure_kind !== 'provider',
    partial: record.partial ?? false,
    cut: record.cut ?? false,
    indirect: isLog(origin) || (usageOnly?.secondhand ?? last?.polled ?? false),
    awaiting_results: links.awaiting_results,
    answer_id: null,
    duplicate_id: null,
    run_id: null,
    cause_id: null,
    team,
    origin,
    source_id: record.id === undefined ? null : storableText(record.id),
    project: label(record.project),
    user: label(record.user),
    // Starting with the time keeps new sessions together in their index.
    session: label(record.session) ?? `${timestamp.toString(36)}-${id.slice(0, 8)}`,
    provider: label(last?.provider),
    model: label(capture.model),
    requested_model: last?.request.model === capture.model ? null : label(last?.request.model),
    active_skill: label(active_skill),
    mcp_server: label(mcp_server),
    failure_kind,
    routine: !isTrial && failure_kind === 'tool' && ((usageOnly ?? cause)?.routine ?? false),
    billed_calls:
      calls.length > 1 || calls.some((call) => call.cost_usd !== null || call.inner_calls?.length || call.billing)
        ? storableJson(calls)
        : null,
  };

  return {
    row,
    fingerprint,
    cause,
    content: usageOnly ? null : contentOf(row, packed, capture, texts),
    blocks: packed.blocks,
    trial: prepareTrial(record, capture, row, usageOnly, replayed && priceReplayed(replayed, prices)),
    loads: usageOnly?.loaded_skills
      ? [...new Set(usageOnly.loaded_skills.map(storableLabel))].map((skill) => ({ skill, prompt: null }))
      : skillLoads(record, capture),
    answers:
      answers.length > 0 && last
        ? { calls: answers, cause: causeOfCalls(answers, last.request.messages, named) }
        : null,
    awaited: row.awaiting_results ? capture.tool_calls.map(({ id, name }) => ({ id, name })) : [],
    session_given: Boolean(record.session),
    time_given: hasTime(record),
    former_id: former_id === id ? null : former_id,
    unkeyed_id: record.call_key === undefined ? null : revisableId(team, { origin: record.origin, id: record.id }),
  };
}
