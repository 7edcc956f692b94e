import { EventStreamCodec } from '@smithy/eventstream-codec';
import { asObject, asText, tryParseJson } from '@/core/json';

/** Two lengths and two checksums. */
const FRAME_OVERHEAD = 16;

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

type Frame = ReturnType<EventStreamCodec['decode']>;

function frameAt(data: Buffer, at: number): Frame | undefined {
  const length = data.readUInt32BE(at);
  if (at + length > data.length || data.readUInt32BE(at + 4) > length - FRAME_OVERHEAD) return undefined;
  try {
    return codec.decode(data.subarray(at, at + length));
  } catch {
    return undefined;
  }
}

function eventJson({ headers, body }: Frame): string {
  const header = (name: string): string | null => asText(headers[name]?.value);
  const text = Buffer.from(body).toString();
  const payload = asObject(tryParseJson(text));
  if (header(':message-type') !== 'event') {
    const type = header(':exception-type') ?? header(':error-code');
    const message = asText(payload.message ?? payload.Message) ?? header(':error-message') ?? (text || type);
    return JSON.stringify({ type: 'error', error: { type, message } });
  }
  const type = header(':event-type');
  // InvokeModel wraps each of the model's own events in a chunk.
  if (type === 'chunk') return Buffer.from(asText(payload.bytes) ?? '', 'base64').toString();
  // Bedrock pads each event to a random length with a field `p`.
  return JSON.stringify({ [type ?? 'unknown']: { ...payload, p: undefined } });
}

/**
 * A binary stream from Bedrock (`application/vnd.amazon.eventstream`) as server-sent events, which is how a record holds
 * it: text can be masked, searched and read. A frame that is torn or fails its checksum is left out.
 */
export function awsEventsAsText(data: Buffer): string {
  let text = '';
  for (let at = 0; at + FRAME_OVERHEAD <= data.length; ) {
    const frame = frameAt(data, at);
    if (frame) text += `data: ${eventJson(frame).replace(/[\r\n]+/g, ' ')}\n\n`;
    at += frame ? data.readUInt32BE(at) : 1;
  }
  return text;
}
