import { randomUUID } from 'node:crypto';
import { and, eq, sql } from 'drizzle-orm';
import { log } from '@/adapters/log';
import { replyTurn } from '@/adapters/models/sdk/write-request';
import type { Actor } from '@/core/access/actor';
import { CaptureBatcher } from '@/core/captures/capture-batcher';
import { readCapture } from '@/core/captures/read-capture';
import { asObject } from '@/core/json';
import { type ModelAnswer, type ModelCall, type ModelClient, reminderAfter } from '@/core/models/model-call';
import { priceCapture } from '@/core/prices/price-capture';
import type { ModelReply } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { createSpendingMeter, type MeterOptions, type SpendingMeter } from '@/core/runs/spending-meter';
import { MASK } from '@/core/secrets/rule';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import type { drafts } from '@/db/schema/drafts';
import type { loops } from '@/db/schema/loops';
import type { proposals } from '@/db/schema/proposals';
import type { reviewTasks } from '@/db/schema/reviews';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { loadOwnRecords } from '@/services/captures/query/load-records';
import { storeBatch } from '@/services/captures/store-captures';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import { pausable } from '@/services/tasks/pausable';

/** A spending cap, with the count of what the calls under it have cost. */
export async function openMeter(options: Omit<MeterOptions, 'price'>): Promise<SpendingMeter> {
  const prices = await priceOverrides();
  return createSpendingMeter({ ...options, price: (exchanges) => priceCapture(exchanges, prices).cost_pico });
}

/** An `onSpend` that keeps a row's totals. Its updates may land in any order, and the next makes up for one that fails. */
export function storeSpendIn(
  table: typeof proposals | typeof loops | typeof reviewTasks | typeof drafts,
  id: string,
): MeterOptions['onSpend'] {
  return ({ spent_usd, spent_tokens, unpriced_tokens }) =>
    db()
      .update(table)
      .set({
        spent_usd: sql`greatest(${table.spent_usd}, ${spent_usd})`,
        spent_tokens: sql`greatest(${table.spent_tokens}, ${spent_tokens})`,
        unpriced_tokens: sql`greatest(${table.unpriced_tokens}, ${unpriced_tokens})`,
      })
      .where(eq(table.id, id))
      .catch(() => {});
}

interface CallOptions {
  /** One word, such as `judge`. It is part of each capture's id. */
  purpose: string;
  team: string;
  project?: string | null;
  session: string;
  meter: Pick<SpendingMeter, 'metered'>;
  signal?: AbortSignal;
  /** For a caller that stores captures in batches of its own. By default each is stored before its answer is given. */
  write?(record: CaptureRecord): unknown;
}

/**
 * Throws a `RunStop` at the cap. A call that names a `step` is paid for once: if the session holds that step's answer,
 * as after a crash, that is given. It is asked for again only if it was not kept whole, being masked or usage only.
 */
export type MeteredCall = (
  call: ModelCall,
  step?: string,
) => Promise<{ reply: ModelReply } & Pick<ModelAnswer, 'turn' | 'failure'>>;

/** The name under which a step's first answer is stored, if the model had to be reminded after it. */
function inWords(step: string): string {
  return `${step}.words`;
}

async function storedAnswer({ team, session }: CallOptions, idPrefix: string): Promise<ModelAnswer | undefined> {
  const isStep = sql`starts_with(${captures.source_id}, ${idPrefix})`;
  const rows = await db()
    .select({ id: captures.id })
    .from(captures)
    .where(and(eq(captures.team, team), eq(captures.session, session), isStep))
    .orderBy(captures.timestamp)
    .limit(1);
  const [record] = (await loadOwnRecords(rows.map(({ id }) => id))).values();
  const exchange = record && readCapture(record).exchanges[0];
  if (!record || !exchange) return undefined;
  const turn = await replyTurn(exchange.dialect, asObject(asObject(record.response).body));
  return JSON.stringify([exchange.reply.parts, turn]).includes(MASK)
    ? undefined
    : { record, exchange, turn, failure: null };
}

/**
 * The way to call a model for anything but a trial. It checks the cap, calls, counts the cost and stores the call as a
 * capture. A model that answers in words where it should have called `force_tool` is reminded once.
 */
export function meteredCall(actor: Actor, client: ModelClient, options: CallOptions): MeteredCall {
  const { purpose, team, project, session, signal, write = store } = options;
  const model = options.meter.metered(client);
  const labels: CaptureRecord = { origin: 'benchmark', team, project: project ?? undefined, session };
  const batcher = new CaptureBatcher((records) => retryForAMinute(() => storeBatch(actor, records)));
  const idPrefix = (step?: string): string => `${session}/${purpose}/${step === undefined ? '' : `${step}/`}`;

  async function store(record: CaptureRecord): Promise<void> {
    const rejection = await batcher.write(record);
    if (rejection !== undefined) log.warn(`A call for the ${purpose} could not be stored: ${rejection}`);
  }

  async function send(call: ModelCall, step: string | undefined, mayRemind: boolean): Promise<ModelAnswer> {
    const answer = await model.call(call, signal);
    const reminder = mayRemind && !answer.failure && reminderAfter(call, answer);
    const name = reminder && step !== undefined ? inWords(step) : step;
    // Each id is new, so that two processes which both pay for a step are both counted.
    const id = idPrefix(answer.failure ? undefined : name) + randomUUID();
    await write({ id, ...labels, revision: Date.now(), ...answer.record });
    return reminder ? send(reminder, step, false) : answer;
  }

  async function takeUp(call: ModelCall, step: string): Promise<ModelAnswer> {
    const stored = await storedAnswer(options, idPrefix(step));
    if (stored) return stored;
    const words = call.force_tool === undefined ? undefined : await storedAnswer(options, idPrefix(inWords(step)));
    const reminder = words && reminderAfter(call, { ...words, unforced: true });
    return send(reminder ?? call, step, !reminder);
  }

  return async (call, step) => {
    const { exchange, turn, failure } = await pausable(team, () =>
      step === undefined ? send(call, step, true) : takeUp(call, step),
    );
    return { reply: exchange.reply, turn, failure };
  };
}
