import { invocationUsage } from '@/core/dialects/bedrock-usage';
import { billingOfUsage, mergeBilling, readBilling } from '@/core/dialects/billing';
import { isFreePath, isPollPath, modelOfPath } from '@/core/dialects/detect';
import { DIALECTS, type Dialect, FALLBACK_DIALECT } from '@/core/dialects/dialects';
import { errorMessage } from '@/core/dialects/error-message';
import { partsTokens, requestTokens } from '@/core/dialects/estimate-tokens';
import { hasLastEvent } from '@/core/dialects/last-event';
import { textParts } from '@/core/dialects/parts';
import { timeOf } from '@/core/dialects/time';
import { unwrap, type Wire } from '@/core/dialects/wire';
import { asNumber, asObject, asText } from '@/core/json';
import { providerOfUrl } from '@/core/prices/price-table';
import type { Exchange, ModelReply, ModelRequest, Usage } from '@/core/records/capture';
import type { ExchangeRecord } from '@/core/records/record';
import { givenCounts, overrideUsage, ZERO_USAGE } from '@/core/records/usage';

type Sides = Pick<Exchange, 'request' | 'reply'>;
type Counted = Pick<Exchange, 'usage' | 'usage_estimated'>;

function readReply(dialect: Dialect, { status, response, headers, text, url }: Wire): ModelReply {
  const reply = dialect.readReply(url !== null && status < 400 && isFreePath(url) ? {} : response);
  if (status >= 400) {
    const said = reply.error ?? (text || Object.keys(response).length > 0 ? errorMessage(text ?? response) : '');
    return { ...reply, model: null, error: said ? `HTTP ${status}: ${said}` : `HTTP ${status}` };
  }
  reply.usage ??= invocationUsage(response, headers);
  if (text === null) return reply;
  // A page of HTML comes from a proxy or a sign-in wall, not from a model.
  if (text.startsWith('<')) return { ...reply, error: `The reply is a web page: ${errorMessage(text)}` };
  return { ...reply, parts: textParts(text) };
}

function estimateUsage(request: ModelRequest, reply: ModelReply): Usage {
  return {
    ...ZERO_USAGE,
    input_tokens: requestTokens(request),
    output_tokens: partsTokens(reply.parts),
    reasoning_tokens: partsTokens(reply.parts.filter((part) => part.type === 'reasoning')),
  };
}

function usageOfBodies(request: ModelRequest, reply: ModelReply, partial: boolean): Counted {
  const { usage } = reply;
  const answered = reply.parts.length > 0 && reply.error === null && !reply.pending;
  if (answered && !usage) return { usage: estimateUsage(request, reply), usage_estimated: true };
  // A stream that broke off has reported its prompt, but not yet what it went on to write.
  const written = answered && partial && reply.stop_reason === null ? partsTokens(reply.parts) : 0;
  if (usage && written > usage.output_tokens)
    return { usage: { ...usage, output_tokens: written }, usage_estimated: true };
  return { usage, usage_estimated: false };
}

function brokeOff({ response }: ExchangeRecord, { streamed }: Wire): boolean {
  const stream = unwrap(response);
  return streamed && typeof stream === 'string' && !hasLastEvent(stream);
}

/** A line without a URL shows a poll by a background reply to a request that asks nothing. */
function isPoll({ url, response }: Wire, request: ModelRequest): boolean {
  return url === null ? response.background === true && request.messages.length === 0 : isPollPath(url);
}

export function readSides(wire: Wire): Sides {
  const dialect = DIALECTS[wire.dialect ?? FALLBACK_DIALECT];
  const request = dialect.readRequest(wire.request);
  request.model ??= wire.url && modelOfPath(wire.url);
  return { request, reply: readReply(dialect, wire) };
}

/** One call, with its record's overrides applied. */
export function readExchange(
  record: ExchangeRecord,
  wire: Wire,
  partial: boolean,
  { request, reply }: Sides = readSides(wire),
): Exchange {
  const given = givenCounts(record.usage);
  const givenWhole = given?.input_tokens !== undefined && given.output_tokens !== undefined;
  const { usage, usage_estimated } = givenWhole
    ? { usage: reply.usage, usage_estimated: false }
    : usageOfBodies(request, reply, partial || (reply.stop_reason === null && brokeOff(record, wire)));
  return {
    dialect: wire.dialect ?? FALLBACK_DIALECT,
    status: wire.status,
    request,
    reply,
    model: asText(record.model) ?? reply.model ?? (reply.error === null ? request.model : null),
    provider: asText(record.provider) ?? (wire.url && providerOfUrl(wire.url)),
    timestamp: timeOf(record.timestamp) ?? reply.created,
    usage: given ? overrideUsage(usage, given) : usage,
    usage_estimated: usage_estimated || record.usage_estimated === true,
    inner_calls: given ? undefined : reply.inner_calls,
    billing: mergeBilling(billingOfUsage(asObject(record.usage)), readBilling(wire.response, wire.url)),
    cost_usd: asNumber(record.cost_usd) ?? reply.cost_usd,
    duration_ms: asNumber(record.duration_ms),
    polled: isPoll(wire, request),
  };
}
