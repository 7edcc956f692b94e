import fc from 'fast-check';
import { expect, it } from 'vitest';
import { recordedAnswer } from '@/adapters/models/recorded-answer';
import { sum } from '@/core/arithmetic';
import { readCapture } from '@/core/captures/read-capture';
import { digest } from '@/core/digest';
import type { ClientRequest, ModelClient } from '@/core/models/model-call';
import type { ExchangeRecord } from '@/core/records/record';
import { DAY_MS } from '@/core/time/time';
import { type Move, WRITE_REPLY } from '@/testing/dialect-replies';
import { replayingModel } from './replay';

const START = Date.parse('2027-01-04T10:00:00Z');

function asking(content: string, path = '/v1/messages'): ClientRequest {
  const body = { model: 'claude-haiku-4-5', messages: [{ role: 'user', content }] };
  return { dialect: 'anthropic-messages', path, headers: {}, body, incidental: false };
}

/** A trial's model. Its provider takes `duration_ms` for each call, and begins one every `every_ms`. */
function trial(recorded: ExchangeRecord[] = [], { move = 'Hello.' as Move, duration_ms = 1000, every_ms = 1000 } = {}) {
  const sent: unknown[] = [];
  const live: ModelClient = {
    model: 'claude-haiku-4-5',
    async call(call: ClientRequest) {
      const reply = {
        id: `${recorded.length}-${sent.length}`,
        model: live.model,
        move,
        input_tokens: 9,
        output_tokens: 1,
      };
      const { whole } = WRITE_REPLY['anthropic-messages'](reply);
      const text = JSON.stringify(whole).replace('"LONG"', '12345678901234567891');
      const timestamp = new Date(START + every_ms * sent.length).toISOString();
      const record = {
        timestamp,
        duration_ms,
        request: { body: call.body },
        response: { status: 200, body: JSON.parse(text) },
      };
      sent.push(call);
      const [exchange] = readCapture(record).exchanges;
      const response = { status: 200, content_type: 'application/json', text };
      return { record, exchange, response, turn: { role: 'assistant', items: [] }, failure: null };
    },
  };
  const sign = (...values: unknown[]) => digest(JSON.stringify(values));
  const model = replayingModel(live, { recorded, sign, client: 'claude-code', answerFrom: recordedAnswer });
  const askAll = (texts: string[]) => Promise.all(texts.map((text) => model.call(asking(text))));
  return { sent, model, askAll, record: async (texts: string[]) => (await askAll(texts)).map(({ record }) => record) };
}

it('gives each recorded reply once, to its own request, in any order, and stays live after a difference', async () => {
  const texts = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { maxLength: 8 });
  const property = fc.asyncProperty(texts, texts, async (before, now) => {
    const recorded = await trial().record(before);
    const answers = await trial(recorded).askAll(now);
    const left = new Map(recorded.map((call, index) => [call.response, before[index]]));
    let isLive = false;
    for (const [index, { record }] of answers.entries()) {
      isLive ||= ![...left.values()].includes(now[index]);
      expect(record.replayed ?? false).toBe(!isLive);
      if (!isLive) expect([left.get(record.response), left.delete(record.response)]).toEqual([now[index], true]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it('lets a count of tokens through without going live', async () => {
  const { model, sent } = trial(await trial().record(['a']));
  await model.call(asking('a', '/v1/messages/count_tokens'));
  expect([(await model.call(asking('a'))).record.replayed, sent.length]).toEqual([true, 1]);
});

it('counts the time of calls that overlapped once', async () => {
  const recorded = await trial([], { every_ms: 400 }).record(['a', 'b', 'c']);
  const answers = await trial(recorded).askAll(['c', 'a', 'b']);
  expect(sum(answers.map(({ skipped_ms }) => skipped_ms))).toBe(1800);
});

it.each([
  ['npm start &', 0],
  ['node server.js >log 2>&1 &\necho started', 0],
  ['make && curl "shop.test/?a=1&b=2" 2>&1', 20],
])('keeps the recorded pace after %j only if that runs in the background', async (command, skipped) => {
  const recorded = await trial([], { move: { name: 'Bash', input: { command } }, duration_ms: 20 }).record(['a']);
  expect(await trial(recorded).askAll(['a'])).toMatchObject([{ skipped_ms: skipped, record: { replayed: true } }]);
});

it('does not replay a number that storing has rounded', async () => {
  const recorded = await trial([], { move: { name: 'find', input: { id: 'LONG' } } }).record(['a']);
  const again = trial(recorded);
  await again.askAll(['a']);
  expect(again.sent).toHaveLength(1);
});

const savedIn = (session: string) => ({
  ...asking(''),
  body: {
    system: `Today's date is ${new Date(Date.now() + (session === 's1' ? 0 : DAY_MS)).toISOString().slice(0, 10)}.`,
    messages: [
      {
        role: 'user',
        content: [
          {
            type: 'tool_result',
            content: `<persisted-output>\nOutput too large (1MB). Full output saved to: /home/.claude/${session}/b7x.txt\n`,
          },
        ],
      },
    ],
  },
});

it.each([
  ['cat sales.csv', true],
  ['tail /home/.claude/s1/b7x.txt', false],
  [`report --until ${new Date().getUTCFullYear()}-01-03`, false],
])('replays %j on another day and in another session: %j', async (command, isReplayed) => {
  const { record } = await trial([], { move: { name: 'Bash', input: { command } } }).model.call(savedIn('s1'));
  const replayedIn = async (session: string) => (await trial([record]).model.call(savedIn(session))).record.replayed;
  expect([await replayedIn('s1'), (await replayedIn('s2')) ?? false]).toEqual([true, isReplayed]);
});
