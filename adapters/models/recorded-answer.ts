import { askingForUsage, withoutUsageEvent } from '@/core/agents/stream-usage';
import { readCapture } from '@/core/captures/read-capture';
import { isEventStream, unwrap } from '@/core/dialects/wire';
import { asObject } from '@/core/json';
import type { ClientRequest, ModelAnswer, ModelCall } from '@/core/models/model-call';
import type { Exchange } from '@/core/records/capture';
import type { ExchangeRecord } from '@/core/records/record';
import { replyTurn } from './sdk/write-request';

/** What the model client would give for `call` if the provider answered as it did in `recorded`. */
export async function recordedAnswer(recorded: ExchangeRecord, call: ModelCall | ClientRequest): Promise<ModelAnswer> {
  const body = unwrap(recorded.response);
  const counted = 'path' in call ? askingForUsage(call) : null;
  // A client's own ids in its request tie its tool calls to their results.
  const request = 'path' in call ? { ...asObject(recorded.request), body: (counted ?? call).body } : recorded.request;
  const record = { ...recorded, request };
  const exchange = readCapture(record).exchanges[0] as Exchange;
  const answer: ModelAnswer = { record, exchange, turn: { role: 'assistant', items: [] }, failure: null };
  if (!('path' in call)) return { ...answer, turn: await replyTurn(exchange.dialect, asObject(body)) };
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const content_type = isEventStream(text) ? 'text/event-stream' : 'application/json';
  return {
    ...answer,
    response: { status: exchange.status, content_type, text: counted ? withoutUsageEvent(text) : text },
  };
}
