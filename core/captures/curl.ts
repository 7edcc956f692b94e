import { isPollPath } from '@/core/dialects/detect';
import { readWire } from '@/core/dialects/wire';
import { asObject, asText, type JsonObject } from '@/core/json';
import { type CaptureRecord, type ExchangeRecord, isLog } from '@/core/records/record';
import { replayTarget } from './replay-target';

/** `command` sends the request again. Where there can be none, `note` says why; else what to set first. */
export interface Curl {
  command: string | null;
  note: string;
}

/** JSON escapes the other control characters itself. These could still steer a terminal or hide text from a reader. */
const UNSEEN = /[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069]/g;

/** The shell stops with the variable's name if it is not set. */
const variable = (name: string): string => `\${${name}:?}`;

/** A quoted here-document is never expanded and has no limit of length, and no line of JSON can be its end mark. */
function hereDocument(body: JsonObject): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `--data-binary @- <<'JSON'\n${JSON.stringify(body, null, 2).replace(UNSEEN, escaped)}\nJSON`;
}

/** A list of messages is sent as the call that gave its last reply. */
function requestOf({ request, messages, response, model }: CaptureRecord): unknown {
  if (request !== undefined || !messages) return request;
  const reply =
    response === undefined ? messages.findLastIndex((message) => asObject(message).role === 'assistant') : -1;
  return { model, messages: reply < 0 ? messages : messages.slice(0, reply) };
}

/** For a POSIX shell. `call` is one of a trial's calls, and by default the last. */
export function curlOf(record: CaptureRecord, call: ExchangeRecord = record.calls?.at(-1) ?? record): Curl {
  const { origin = 'upload' } = record;
  if (isLog(origin) && origin !== 'otlp') {
    return { command: null, note: 'An agent’s log does not hold the whole request, so it cannot be sent again.' };
  }
  const wire = readWire({ dialect: record.dialect, ...call, request: requestOf(call as CaptureRecord) });
  const polls = wire.url !== null && isPollPath(wire.url);
  if (record.cut || !wire.dialect || (Object.keys(wire.request).length === 0 && !polls)) {
    return { command: null, note: 'The request was not captured whole, so it cannot be sent again.' };
  }
  const { url, keyVariable, keyHeader } = replayTarget({
    ...wire,
    dialect: wire.dialect,
    provider: asText(call.provider ?? record.provider),
    model: asText(wire.request.model ?? call.model ?? record.model ?? wire.response.modelVersion),
  });
  const lines = [
    `curl --no-buffer ${url ? `'${url}'` : `"${variable('REPLAY_URL')}"`}`,
    `-H "${keyHeader} ${variable(keyVariable)}"`,
    ...(wire.dialect === 'anthropic-messages' ? ["-H 'anthropic-version: 2023-06-01'"] : []),
    ...(polls ? [] : ["-H 'content-type: application/json'", hereDocument(wire.request)]),
  ];
  const note = url
    ? `It reads your key from ${keyVariable}.`
    : 'Set REPLAY_URL to the whole address and REPLAY_KEY to its key. An address that only a capture names is never filled in.';
  return { command: `${lines.join(' \\\n  ')}\n`, note };
}
