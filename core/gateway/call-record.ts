import { readSides } from '@/core/captures/read-exchange';
import { parseCutJson } from '@/core/dialects/cut-json';
import { dialectOfPath } from '@/core/dialects/detect';
import { hasLastEvent } from '@/core/dialects/last-event';
import { nestsTooDeep } from '@/core/dialects/nesting';
import { readWire } from '@/core/dialects/wire';
import { asObject, asText } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import { LIMITS } from '@/core/limits';
import type { DialectName } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import { decompress } from '@/core/storage/compress';
import { cutReply, IS_EVENT_STREAM } from './cut-bodies';
import { type Body, decodeBody } from './decode-body';
import type { Arrival, BodyFacts, RelayedCall } from './relayed-call';

// Streams open with pings, roles and echoes of the request, none of which the model generated.
const FIRST_TOKEN: Record<DialectName, RegExp> = {
  'openai-chat': /"(?:content|text|reasoning|reasoning_content|refusal)":\s*(?:"[^"]|\[\s*\{)|"tool_calls":\s*\[\s*\{/,
  'openai-responses': /"response\.[a-z_.]+\.delta"|"response\.output_item\.done"/,
  'anthropic-messages': /"content_block_(?:delta|stop)"/,
  gemini: /"parts":/,
  'bedrock-converse': /"contentBlock(?:Delta|Stop)":|"(?:generation|outputText)":\s*"[^"]/,
};

/** Bedrock's InvokeModel streams in the model's own format, which its path does not tell. */
const ANY_FIRST_TOKEN = new RegExp(
  Object.values(FIRST_TOKEN)
    .map(({ source }) => source)
    .join('|'),
);

/** When the first generated token arrived; undefined if none did. */
export async function timeToFirstToken(
  dialect: DialectName | null,
  reply: Buffer,
  facts: BodyFacts,
  arrivals: Arrival[],
): Promise<number | undefined> {
  let found: number | undefined;
  let [low, high] = [0, arrivals.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const [bytes, ms] = arrivals[middle] as Arrival;
    const { data } = await decodeBody(reply.subarray(0, bytes), facts);
    if ((dialect ? FIRST_TOKEN[dialect] : ANY_FIRST_TOKEN).test(data.toString('latin1')))
      [found, high] = [ms, middle - 1];
    else low = middle + 1;
  }
  return found;
}

/** A body lies two levels down in its record. */
const BODY_NESTING = LIMITS.nesting - 2;

function requestBody({ data, gapAt }: Body): unknown {
  const text = data.toString('utf8', 0, gapAt);
  const body = gapAt === undefined ? tryParseExactJson(text) : parseCutJson(text);
  return body === undefined || nestsTooDeep(body, BODY_NESTING) ? text : body;
}

/** OpenAI can hold a conversation under an id, and its calls then share no history. */
function conversationOf(body: unknown): string | undefined {
  const { conversation } = asObject(body);
  return asText(asObject(conversation).id ?? conversation) ?? undefined;
}

function replyText({ data, gapAt }: Body): string {
  const text = data.toString('utf8', 0, gapAt);
  return gapAt === undefined ? text : cutReply(text, data.toString('utf8', gapAt));
}

/** For a reply that shows no last event. A proxy that gives up on a stream often ends it as if all were well. */
function whatIsMissing(
  call: RelayedCall,
  record: CaptureRecord,
  isStream: boolean,
): Pick<CaptureRecord, 'partial' | 'error'> {
  if (call.broken) return { partial: true, error: call.broken };
  if (call.hung_up) return { partial: true };
  if (!isStream || call.status >= 300 || record.cut) return {};
  const wire = readWire(record);
  const { error, stop_reason, usage, pending } = readSides(wire).reply;
  if (error !== null || pending) return {};
  if (stop_reason === null)
    return { partial: true, error: `The reply from ${call.provider} ended before its last event` };
  // Some servers of Chat Completions never send `[DONE]`, and some answer a request for a stream whole.
  const awaitsUsage = usage === null && asObject(wire.request.stream_options).include_usage === true;
  return !wire.streamed || (wire.dialect === 'openai-chat' && !awaitsUsage) ? {} : { partial: true };
}

/**
 * The record, and the size of its bodies once decoded. The same call always gives the same record, which is what makes
 * a second delivery a duplicate.
 */
export async function callRecord(
  call: RelayedCall,
  sent: Buffer,
  received: Buffer,
): Promise<{ record: CaptureRecord; bytes: number }> {
  if (call.masked) {
    const json = decompress(sent);
    return { record: JSON.parse(json), bytes: json.length };
  }
  const request = await decodeBody(sent, call.request);
  const response = await decodeBody(received, call.response);
  const reply = replyText(response);
  const body = requestBody(request);
  const record: CaptureRecord = {
    id: call.id,
    origin: 'gateway',
    timestamp: new Date(call.started_at).toISOString(),
    duration_ms: call.duration_ms,
    provider: call.provider,
    ...call.labels,
    session: call.labels.session ?? conversationOf(body),
    request: { method: call.method, url: call.url, body },
    response: { status: call.status, body: reply, ...(call.count_headers && { headers: call.count_headers }) },
  };
  if (call.arrivals) {
    const ttft = await timeToFirstToken(dialectOfPath(call.url), received, call.response, call.arrivals);
    if (ttft !== undefined) record.ttft_ms = ttft;
  }
  if (request.gapAt !== undefined || response.gapAt !== undefined) record.cut = true;
  // Not every server gives a stream its content type.
  const isStream = call.arrivals !== undefined || IS_EVENT_STREAM.test(reply);
  // Some clients hang up as soon as they have read the last event, which leaves nothing out.
  if (!(isStream && hasLastEvent(reply))) Object.assign(record, whatIsMissing(call, record, isStream));
  return { record, bytes: request.data.length + response.data.length };
}
