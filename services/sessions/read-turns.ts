import { and, asc, eq, inArray } from 'drizzle-orm';
import { sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import { isWhole } from '@/core/records/record';
import { closingText, partOfTurn } from '@/core/sessions/call-steps';
import { mainCalls } from '@/core/sessions/split-turns';
import type { SignalDetail, TurnDetail } from '@/core/sessions/views';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { failureCauses } from '@/db/schema/failure-causes';
import { reviews } from '@/db/schema/reviews';
import { signals, type TurnRow } from '@/db/schema/sessions';
import { failureOf, usdOrNull } from '@/services/captures/query/summary';
import { type CallRow, type Content, callRows, hasId, readOwnContents } from './call-rows';
import { totalsOf } from './list-sessions';

const LISTED_FAILURES = 3;

interface PlacedSignal {
  turn: number;
  event: number | null;
  detail: SignalDetail;
}

async function loadSignals({ session, team }: TurnRow, numbers: number[]): Promise<PlacedSignal[]> {
  const rows = await db()
    .select({ signal: signals, review: reviews, error: failureCauses.example })
    .from(signals)
    .leftJoin(reviews, and(eq(signals.kind, 'corrected'), eq(reviews.turn_id, signals.turn_id)))
    .leftJoin(failureCauses, and(eq(signals.kind, 'stuck'), eq(failureCauses.id, signals.cause_id)))
    .where(and(eq(signals.session, session), eq(signals.team, team), inArray(signals.turn, numbers)))
    .orderBy(asc(signals.timestamp), asc(signals.event), asc(signals.kind));
  return rows.map(
    ({ signal: { turn, event, kind, capture_id, skill, tool, times, tokens, ...signal }, review, error }) => ({
      turn,
      event,
      detail: {
        kind,
        capture_id,
        timestamp: signal.timestamp.toISOString(),
        skill,
        tool,
        reason: null,
        correction: review?.correction ?? null,
        quote: review?.quote ?? null,
        reviewed_by: review?.model ?? null,
        error,
        cause: signal.cause_id,
        times,
        tokens,
        cost_usd: usdOrNull(signal.cost_pico),
      },
    }),
  );
}

/** All of a turn but its texts. */
function outline(row: TurnRow, calls: CallRow[], found: PlacedSignal[]): TurnDetail {
  const { number, capture_id, idle_ms, ending } = row;
  const failing = calls.filter(({ failure_kind, routine }) => failure_kind && !routine);
  const firstOfCause = [...groupBy(failing, ({ cause_id }) => cause_id).values()].flatMap((same) => same.slice(0, 1));
  const last = mainCalls(calls).at(-1) ?? calls.at(-1);
  return {
    number,
    capture_id,
    text: null,
    idle_ms,
    ...totalsOf(row),
    tool_calls: sum(calls.map(({ tool_call_count }) => tool_call_count)),
    sub_agents: new Set(calls.flatMap(({ agent }) => agent ?? [])).size,
    failing: failing.length,
    failures: firstOfCause
      .slice(0, LISTED_FAILURES)
      .map(({ id, failure_kind }) => ({ capture_id: id, message: failureOf(failure_kind, null)?.message ?? '' })),
    ending,
    reply: null,
    reply_capture_id: (ending === 'answered' || ending === 'error' ? last?.id : null) ?? null,
    signals: found.map(({ detail }) => detail.kind),
    signal_details: found.map(({ detail }) => detail),
  };
}

async function addFailureMessages(failures: TurnDetail['failures']): Promise<void> {
  const rows = await db()
    .select({ id: captureContents.capture_id, message: captureContents.failure })
    .from(captureContents)
    .where(
      inArray(
        captureContents.capture_id,
        failures.map(({ capture_id }) => capture_id),
      ),
    );
  const messages = new Map(rows.map(({ id, message }) => [id, message]));
  for (const failure of failures) failure.message = messages.get(failure.capture_id) ?? failure.message;
}

/** A capture that is a conversation in itself has the work of all its turns, though it counts as a call of the last. */
function addPrompt(turn: TurnDetail, { record, capture, events }: Content, index: number): void {
  turn.text = events[index]?.type === 'prompt' ? (events[index].text ?? null) : null;
  if (!isWhole(record) || turn.calls > 1 || turn.ending === 'error') return;
  const part = partOfTurn(capture, events, index);
  turn.tool_calls = part.tool_calls.length;
  turn.reply = closingText(part);
  if (turn.reply === null) return;
  turn.reply_capture_id = turn.capture_id;
  if (turn.ending === 'unfinished') turn.ending = 'answered';
}

/** Turns of one session, with their texts. It reads the content of each turn's first and last call, not of those between. */
export async function readTurns(rows: TurnRow[]): Promise<TurnDetail[]> {
  const [first] = rows;
  if (!first) return [];
  const [calls, found] = await Promise.all([
    callRows(and(eq(captures.team, first.team), hasId(rows.flatMap(({ capture_ids }) => capture_ids)))),
    loadSignals(
      first,
      rows.map(({ number }) => number),
    ),
  ]);
  const turnOf = new Map(rows.flatMap(({ number, capture_ids }) => capture_ids.map((id) => [id, number] as const)));
  const callsByTurn = groupBy(calls, ({ id }) => turnOf.get(id));
  const signalsByTurn = groupBy(found, ({ turn }) => turn);

  const readers: { id: string; read: (content: Content) => void }[] = [];
  const details = rows.map((row) => {
    const own = signalsByTurn.get(row.number) ?? [];
    const turn = outline(row, callsByTurn.get(row.number) ?? [], own);
    const { prompt_event } = row;
    if (prompt_event !== null)
      readers.push({ id: row.capture_id, read: (content) => addPrompt(turn, content, prompt_event) });
    for (const { event, detail } of own) {
      if (detail.kind !== 'declined' || event === null) continue;
      readers.push({
        id: detail.capture_id,
        read: ({ events }) => Object.assign(detail, { reason: events[event]?.text || null }),
      });
    }
    function addReply({ capture }: Content): void {
      turn.reply ??= (row.ending === 'error' ? capture.failure?.message : capture.text) || null;
    }
    if (turn.reply_capture_id) readers.push({ id: turn.reply_capture_id, read: addReply });
    return turn;
  });
  const readersOf = groupBy(readers, ({ id }) => id);
  for await (const [{ id }, content] of readOwnContents(readersOf.keys()))
    if (content) for (const { read } of readersOf.get(id) ?? []) read(content);
  await addFailureMessages(details.flatMap(({ failures }) => failures));
  return details;
}
