import { EventStreamCodec } from '@smithy/eventstream-codec';

export const AWS_EVENT_STREAM = { 'content-type': 'application/vnd.amazon.eventstream' };

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** One frame. `kind` is `event` or `exception`. */
export function awsFrame(type: string, payload: object, kind = 'event'): Buffer {
  const fields = { [`:${kind}-type`]: type, ':content-type': 'application/json', ':message-type': kind };
  const headers = Object.entries(fields).map(([name, value]) => [name, { type: 'string' as const, value }] as const);
  const body = Buffer.from(JSON.stringify({ ...payload, p: 'abcdefgh' }));
  return Buffer.from(codec.encode({ headers: Object.fromEntries(headers), body }));
}

/** Server-sent events as Bedrock frames them: by their one key for Converse, and each in a chunk for InvokeModel. */
export function awsEventStream(events: string, api: 'converse' | 'invoke' = 'converse'): Buffer {
  const frames = [...events.matchAll(/^data: (\{.*)$/gm)].map(([, json = '']) =>
    api === 'invoke'
      ? awsFrame('chunk', { bytes: Buffer.from(json).toString('base64') })
      : awsFrame(...(Object.entries(JSON.parse(json))[0] as [string, object])),
  );
  return Buffer.concat(frames);
}
