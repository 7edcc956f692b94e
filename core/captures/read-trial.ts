import { billingOfUsage, mergeBilling } from '@/core/dialects/billing';
import { timeOf } from '@/core/dialects/time';
import { readWire } from '@/core/dialects/wire';
import { asObject, asText } from '@/core/json';
import type { Exchange, Message, ToolCall, Usage } from '@/core/records/capture';
import type { CaptureRecord, ExchangeRecord } from '@/core/records/record';
import { addUsage, givenCounts, overrideUsage, USAGE_KEYS, ZERO_USAGE } from '@/core/records/usage';
import { readExchange } from './read-exchange';
import { toolCallsOf } from './tool-calls';

export function totalUsage(exchanges: Exchange[]): Usage | null {
  return exchanges.reduce<Usage | null>(
    (sum, { usage }) => (sum && usage ? addUsage(sum, usage) : (sum ?? usage)),
    null,
  );
}

/** A reply that is fetched again counts once, in its last state, which still answers the request that began it. */
function withoutRepeatedPolls(exchanges: Exchange[]): Exchange[] {
  const begun = new Map<string | null, Exchange>();
  return exchanges.filter((exchange) => {
    const first = exchange.polled && exchange.reply.id !== null ? begun.get(exchange.reply.id) : undefined;
    if (first)
      Object.assign(first, exchange, { request: first.request, timestamp: first.timestamp, polled: first.polled });
    else begun.set(exchange.reply.id, exchange);
    return !first;
  });
}

/** Totals given for a whole trial cannot be shared out among its calls, so the last call carries them. */
function applyTotals(record: CaptureRecord, exchanges: Exchange[]): void {
  const counted = totalUsage(exchanges);
  const given = givenCounts(record.usage);
  const usage = given && overrideUsage(counted, given);
  const differs = usage !== null && USAGE_KEYS.some((key) => usage[key] !== counted?.[key]);
  const stated = billingOfUsage(asObject(record.usage));
  const searched = exchanges.some(({ billing }) => billing?.web_searches ?? billing?.file_searches);
  exchanges.forEach((exchange, index) => {
    const last = index === exchanges.length - 1;
    const share = last && !searched ? stated : { service_tier: stated?.service_tier, region: stated?.region };
    exchange.billing = mergeBilling(exchange.billing, share);
    if (differs)
      Object.assign(exchange, { usage: last ? usage : ZERO_USAGE, usage_estimated: false, inner_calls: undefined });
    if (typeof record.cost_usd === 'number') exchange.cost_usd = last ? record.cost_usd : 0;
  });
}

/** A replayed call used no tokens. Its model may still lack a price, which then leaves the trial unpriced as it would be live. */
function unpaid(exchange: Exchange): Exchange {
  const { usage, cost_usd, inner_calls, billing } = exchange;
  const nothing = { usage: ZERO_USAGE, cost_usd: cost_usd && 0, inner_calls: undefined, billing: undefined };
  return { ...exchange, ...nothing, if_live: { usage, cost_usd, inner_calls, billing } };
}

/** A trial's calls with the replayed ones at their recorded usage, as scores and comparisons count them. */
export function asIfLive(exchanges: Exchange[]): Exchange[] {
  return exchanges.map((exchange) => (exchange.if_live ? { ...exchange, ...exchange.if_live } : exchange));
}

export function readTrial(record: CaptureRecord, calls: ExchangeRecord[]): Exchange[] {
  const exchanges = withoutRepeatedPolls(
    calls.map((call, index) => {
      const wire = readWire(record.dialect && !call.dialect ? { ...call, dialect: record.dialect } : call);
      const exchange = readExchange(call, wire, record.partial === true && index === calls.length - 1);
      exchange.model ??= asText(record.model);
      exchange.provider = asText(call.provider) ?? asText(record.provider) ?? exchange.provider;
      exchange.timestamp = timeOf(call.timestamp) ?? timeOf(record.timestamp) ?? exchange.timestamp;
      return call.replayed === true ? unpaid(exchange) : exchange;
    }),
  );
  applyTotals(record, exchanges);
  return exchanges;
}

/** The calls that the trial's replies made. Their results are what each later request adds after the model's turn. */
export function trialToolCalls(exchanges: Exchange[]): ToolCall[] {
  return toolCallsOf(
    exchanges.flatMap(({ request, reply }): Message[] => [
      ...request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'assistant') + 1),
      { role: 'assistant', parts: reply.parts },
    ]),
  );
}
