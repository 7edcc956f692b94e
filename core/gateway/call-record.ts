import type { CaptureRecord } from '@/core/capture/record';
import { parseCutJson } from '@/core/dialects/cut-json';
import { dialectOfPath } from '@/core/dialects/detect';
import { nestsTooDeep } from '@/core/dialects/nesting';
import { asObject, asText } from '@/core/json';
import { tryParseExactJson } from '@/core/json-text';
import { LIMITS } from '@/core/limits';
import { cutReply } from './cut-bodies';
import { type Body, decodeBody } from './decode-body';
import type { RelayedCall } from './relayed-call';
import { hasLastEvent, timeToFirstToken } from './stream-progress';

/** A body lies two levels down in its record, which must pass the limit when it is sent on or exported. */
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

/**
 * The record, and the size of its bodies once decoded. The same call always gives the same record, which is what makes
 * a second delivery a duplicate.
 */
export async function callRecord(
  call: RelayedCall,
  sent: Buffer,
  received: Buffer,
): Promise<{ record: CaptureRecord; bytes: number }> {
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
    response: { status: call.status, body: reply },
  };
  const dialect = call.arrivals && dialectOfPath(call.url);
  if (dialect && call.arrivals) {
    const ttft = await timeToFirstToken(dialect, received, call.response, call.arrivals);
    if (ttft !== undefined) record.ttft_ms = ttft;
  }
  if (request.gapAt !== undefined || response.gapAt !== undefined) record.cut = true;
  if ((call.hung_up || call.broken) && !hasLastEvent(reply)) {
    record.partial = true;
    if (call.broken) record.error = call.broken;
  }
  return { record, bytes: request.data.length + response.data.length };
}
