import type { CaptureRecord, ExchangeRecord } from '@/core/capture/record';
import { readWire, unwrap } from '@/core/dialects/wire';
import { asObject, isObject } from '@/core/json';
import { maskSecrets, maskUrl } from './mask';

const KEPT_HEADERS =
  /^(?:content-type|user-agent|anthropic-(?:version|beta)|openai-beta|(?:x-)?request-id|retry-after)$/i;

/** A request or response without the credentials that travel beside its body. */
function withoutCredentials(side: unknown): unknown {
  if (!isObject(side)) return side;
  let clean = side;
  if (side.headers !== undefined) {
    const kept = Object.entries(asObject(side.headers)).filter(([name]) => KEPT_HEADERS.test(name));
    clean = { ...clean, headers: Object.fromEntries(kept) };
  }
  const url = typeof side.url === 'string' ? maskUrl(side.url) : side.url;
  return url === side.url ? clean : { ...clean, url };
}

function mayBeStream(body: unknown): boolean {
  return Array.isArray(body) || (typeof body === 'string' && !/^\s*\{/.test(body));
}

function maskExchange<T extends ExchangeRecord>(exchange: T): T {
  let record = exchange;
  for (const side of ['request', 'response'] as const) {
    const clean = withoutCredentials(record[side]);
    if (clean !== record[side]) record = { ...record, [side]: clean };
  }
  const body = unwrap(record.response);
  if (!mayBeStream(body)) return record;
  const wire = readWire(record);
  if (!wire.streamed) return record;
  const joined = JSON.stringify(wire.response);
  const masked = maskSecrets(joined);
  if (masked === joined) return record;
  const wrapper = body === record.response ? {} : asObject(record.response);
  return { ...record, response: { ...wrapper, status: wire.status, body: JSON.parse(masked) } };
}

/**
 * Deals with the secrets that `maskSecrets` cannot see in a serialised record. A key may be split across a stream's
 * deltas, so a stream whose joined reply holds one is replaced by that reply, masked. Headers are cut to an allow-list
 * and URLs masked. A record that needs none of this comes back as the same object.
 */
export function withStreamsMasked(record: CaptureRecord): CaptureRecord {
  const masked = maskExchange(record);
  const calls = record.calls?.map(maskExchange);
  return calls?.some((call, index) => call !== record.calls?.[index]) ? { ...masked, calls } : masked;
}
