import { isCountHeader } from '@/core/dialects/bedrock-usage';
import { readWire, unwrap, type Wire } from '@/core/dialects/wire';
import { asArray, asObject, isObject, type JsonObject } from '@/core/json';
import { endOfString } from '@/core/json-text';
import type { CaptureRecord, ExchangeRecord } from '@/core/records/record';
import { maskSecrets, maskUrl } from '@/core/secrets/mask';

/** The blocks of a reply's visible text, in any dialect. */
function textBlocks(reply: JsonObject): JsonObject[] {
  const messages = [
    reply,
    ...asArray(reply.output),
    asObject(reply.output).message,
    ...asArray(reply.choices).map((choice) => asObject(choice).message),
    ...asArray(reply.candidates).map((candidate) => asObject(candidate).content),
  ];
  const blocks: JsonObject[] = [];
  for (const message of messages) {
    for (const block of asArray(asObject(message).content ?? asObject(message).parts)) {
      if (isObject(block) && typeof block.text === 'string' && !block.thought && block.type !== 'reasoning_text')
        blocks.push(block);
    }
  }
  return blocks;
}

/** A reply's blocks are shown joined. Where that spells a secret, the first block takes all of the text, masked. */
function withBlocksMasked(reply: JsonObject): JsonObject {
  const texts = textBlocks(reply).map(({ text }) => String(text));
  if (texts.length < 2) return reply;
  const joined = texts.join('');
  const masked = maskSecrets(joined);
  if (masked === joined || masked === texts.map(maskSecrets).join('')) return reply;
  const copy = structuredClone(reply);
  for (const [index, block] of textBlocks(copy).entries()) block.text = index === 0 ? masked : '';
  return copy;
}

const KEPT_HEADERS =
  /^(?:content-type|user-agent|anthropic-(?:version|beta)|openai-beta|(?:x-)?request-id|retry-after)$/i;

/** A request or response without the credentials that travel beside its body. */
function withoutCredentials(side: unknown): unknown {
  if (!isObject(side)) return side;
  let clean = side;
  if (side.headers !== undefined) {
    const kept = Object.entries(asObject(side.headers)).filter(
      ([name]) => KEPT_HEADERS.test(name) || isCountHeader(name),
    );
    clean = { ...clean, headers: Object.fromEntries(kept) };
  }
  const url = typeof side.url === 'string' ? maskUrl(side.url) : side.url;
  return url === side.url ? clean : { ...clean, url };
}

/** Responses repeats its reply whole at the end, so its joined reply says nothing of what the deltas held. */
const TEXT_DELTA = /"delta":\s*"/g;

function deltasHoldSecret(stream: unknown): boolean {
  const text = typeof stream === 'string' ? stream : JSON.stringify(stream);
  let joined = '';
  for (const { index, 0: opening } of text.matchAll(TEXT_DELTA)) {
    const start = index + opening.length;
    joined += text.slice(start, endOfString(text, start - 1));
  }
  return maskSecrets(joined) !== joined;
}

/** The whole reply, masked, if it holds a secret that masking its pieces one by one could miss; else null. */
function maskedReply({ dialect, response, streamed }: Wire, body: unknown): JsonObject | null {
  const reply = withBlocksMasked(response);
  if (!streamed) return reply === response ? null : reply;
  const joined = JSON.stringify(reply);
  const masked = maskSecrets(joined);
  const found = reply !== response || masked !== joined || (dialect === 'openai-responses' && deltasHoldSecret(body));
  return found ? JSON.parse(masked) : null;
}

function maskExchange<T extends ExchangeRecord>(exchange: T): T {
  let record = exchange;
  for (const side of ['request', 'response'] as const) {
    const clean = withoutCredentials(record[side]);
    if (clean !== record[side]) record = { ...record, [side]: clean };
  }
  const body = unwrap(record.response);
  if (body === undefined) return record;
  const wire = readWire(record);
  const reply = maskedReply(wire, body);
  if (!reply) return record;
  const wrapper = body === record.response ? {} : asObject(record.response);
  return { ...record, response: { ...wrapper, status: wire.status, body: reply } };
}

/**
 * Deals with the secrets that `maskSecrets` cannot see in a serialised record. A key may be split across a stream's
 * deltas or a reply's blocks, so a reply that holds one once joined is replaced by that, masked. Headers are cut to an
 * allow-list and URLs masked. A record that needs none of this comes back as the same object.
 */
export function withStreamsMasked(record: CaptureRecord): CaptureRecord {
  const masked = maskExchange(record);
  const calls = record.calls?.map(maskExchange);
  return calls?.some((call, index) => call !== record.calls?.[index]) ? { ...masked, calls } : masked;
}
