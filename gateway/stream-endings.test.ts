import { describe, expect, it } from 'vitest';
import { loadFixture } from '@/core/dialects/fixtures/load-fixture';
import { DIALECT_NAMES } from '@/core/records/capture';
import { AWS_EVENT_STREAM, awsEventStream } from '@/testing/aws-event-stream';
import { useTestDatabase } from '@/testing/database';
import { useGateway } from '@/testing/gateway';
import { chatEvent, chatReply, EVENT_STREAM, replying } from '@/testing/upstream';

useTestDatabase();
const rig = useGateway();

const PATHS = {
  'openai-chat': '/v1/chat/completions',
  'openai-responses': '/v1/responses',
  'anthropic-messages': '/anthropic/v1/messages',
  gemini: '/gemini/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse',
  'bedrock-converse': '/bedrock/model/amazon.nova-pro-v1%3A0/converse-stream',
};

/** The provider sends this much, and then ends its reply in good order. */
async function captureOf(dialect: keyof typeof PATHS, stream: string, body = loadFixture(dialect).request) {
  rig.upstream.answer =
    dialect === 'bedrock-converse'
      ? replying(awsEventStream(stream), AWS_EVENT_STREAM)
      : replying(stream, EVENT_STREAM);
  await rig.call(PATHS[dialect], { body });
  return rig.capture();
}

const upTo = (stream: string, mark: string) => stream.slice(0, stream.lastIndexOf('\n\n', stream.indexOf(mark)) + 2);

describe.each(DIALECT_NAMES)('a stream of %s', (dialect) => {
  const { stream } = loadFixture(dialect);

  it('is whole with its last event', async () => {
    expect(await captureOf(dialect, stream)).toMatchObject({ partial: false, failing: false });
  });

  it('is partial and failing if it ends midway', async () => {
    expect(await captureOf(dialect, upTo(stream, 'check.'))).toMatchObject({
      partial: true,
      text: 'Let me ',
      usage_estimated: true,
      failure: { message: expect.stringContaining('ended before its last event') },
    });
  });
});

it.each([
  ['anthropic-messages', 'message_stop'],
  ['bedrock-converse', 'metadata'],
] as const)('a stream of %s that lacks only %s is partial, but has answered', async (dialect, last) => {
  expect(await captureOf(dialect, upTo(loadFixture(dialect).stream, last))).toMatchObject({
    partial: true,
    failing: false,
  });
});

it.each([false, true])(
  'a chat stream needs no [DONE], but the usage that was asked for (%s)',
  async (include_usage) => {
    const body = JSON.stringify({ model: 'gpt-5-mini', messages: [], stream_options: { include_usage } });
    const capture = await captureOf('openai-chat', chatEvent({ content: 'Hi' }, { finish_reason: 'stop' }), body);
    expect(capture).toMatchObject({ partial: include_usage, failing: false });
  },
);

it('a reply that is sent whole in place of a stream is whole', async () => {
  expect(await captureOf('openai-chat', chatReply())).toMatchObject({ partial: false, failing: false });
});

it('text that quotes a last event does not pass for one', async () => {
  const quoting = chatEvent({ content: '\ndata: [DONE]\n{"type":"message_stop"}' });
  expect(await captureOf('openai-chat', quoting)).toMatchObject({ partial: true });
});

it('a stream is known for one without its content type', async () => {
  rig.upstream.answer = replying(chatEvent({ content: 'Hi' }));
  await rig.call();
  expect(await rig.capture()).toMatchObject({ partial: true, text: 'Hi' });
});
