import fc from 'fast-check';
import { checkRecord } from '@/core/captures/record-schema';
import { callRecord } from '@/core/gateway/call-record';
import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from './chat-records';
import { CHAT_STREAM_END, chatEvent } from './upstream';

const KEY = `sk-ant-api03-${'aB3dE6gH9'.repeat(5)}`;
const ODD = ['', ' ', '\0', '\ud83d', '😀', '\u2028', '\ufeff', '\r\n', '\\', '"', '__proto__', KEY, 'x'.repeat(300)];
const text = fc
  .array(fc.constantFrom(...ODD, 'Stock?', 'Error: offline'), { maxLength: 3 })
  .map((parts) => parts.join(''));
const optional = <T>(value: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> =>
  fc.option(value, { nil: undefined, freq: 2 });

const label = optional(text.filter(Boolean));

const nested = (depth: number): string => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const argumentsText = fc.oneof(
  fc.constantFrom(190, 196, 199, 200, 260).map(nested),
  fc.constantFrom('{"id":12345678901234567890}', '{"__proto__":{"a":1}}', '{"n":1e400}', '{"cut', '', 'null', '[]'),
  text.map((note) => JSON.stringify({ note, password: 'hunter2hunter2' })),
);

const facts = fc.record({
  kind: fc.constantFrom('gateway', 'gateway', 'trial', 'line', 'messages'),
  question: text,
  said: text,
  result: text,
  tool: fc.oneof(text, fc.constantFrom('lookup', 'read_skill', 'http_request')),
  arguments: argumentsText,
  form: fc.constantFrom('whole', 'whole', 'stream', 'torn', 'cut', 'error', 'empty', 'deep'),
  model: fc.constantFrom('gpt-5-mini', 'gemini-2.5-pro', 'no-such-model'),
  tokens: fc.constantFrom(0, 100, 150_000, 2e10),
  cached: fc.constantFrom(0, 60, 500),
  tier: optional(fc.constant('flex')),
  labels: fc.record({ user: label, project: label, session: label }),
  cost_usd: optional(fc.constantFrom(0, 0.1 + 0.2, 12_345.678901234)),
  calls: fc.constantFrom(0, 1, 3, 40),
  passed: fc.constantFrom(true, false, null),
  ending: fc.constantFrom('reply_text', 'error', 'errored', 'note'),
});

type Facts = typeof facts extends fc.Arbitrary<infer Value> ? Value : never;

/** A call that asks for a tool, and the one that brings its result. */
function exchanges(given: Facts, id: string): CaptureRecord[] {
  const model = given.tokens > 1e9 ? 'no-such-model' : given.model;
  const asking = callsTool(`call_unique_${id}`, given.tool);
  Object.assign((asking.tool_calls as { function: object }[])[0]?.function ?? {}, { arguments: given.arguments });
  const history = [user(given.question), asking, toolResult(`call_unique_${id}`, given.result)];
  const usage = {
    prompt_tokens: given.tokens,
    completion_tokens: 7,
    prompt_tokens_details: { cached_tokens: given.cached },
  };
  return [
    chatRecord({ history: history.slice(0, 1), reply: asking, replyModel: model }),
    chatRecord({ history, reply: assistant(given.said), replyModel: model }),
  ].map((call) => ({ ...call, response: { ...(call.response as object), usage, service_tier: given.tier } }));
}

async function relayed(
  given: Facts,
  { request, response }: CaptureRecord,
  id: string,
  at: number,
): Promise<CaptureRecord> {
  const whole = JSON.stringify(response);
  const stream = chatEvent({ content: given.said + KEY.slice(0, 9) }) + chatEvent({ content: KEY.slice(9) });
  const replies = {
    whole,
    cut: whole,
    deep: whole,
    stream: stream + CHAT_STREAM_END,
    torn: stream,
    error: given.said,
    empty: '',
  };
  const sent = JSON.stringify(
    given.form === 'deep' ? { ...(request as object), metadata: JSON.parse(nested(197)) } : request,
  );
  const gap = given.form === 'cut' ? { gap_at: 50 } : {};
  const { record } = await callRecord(
    {
      ...{ id, provider: 'openai', method: 'POST', url: 'https://api.openai.com/v1/chat/completions' },
      ...{ labels: given.labels, started_at: at, duration_ms: 12.5, status: given.form === 'error' ? 500 : 200 },
      ...{ request: gap, response: gap },
    },
    Buffer.from(sent),
    Buffer.from(replies[given.form]),
  );
  return record;
}

async function recordsOf(given: Facts, number: number): Promise<CaptureRecord[]> {
  const [id, start] = [`odd-${number}`, Date.UTC(2026, 5, 2, number)];
  const pair = exchanges(given, id);
  if (given.kind === 'gateway')
    return Promise.all(pair.map((call, at) => relayed(given, call, `${id}-${at}`, start + at * 5000)));
  const assertions = [{ passed: given.passed, type: 'response_contains', value: given.said }];
  const timestamp = new Date(start).toISOString();
  if (given.kind === 'trial') {
    const calls = Array.from({ length: given.calls }, (_, at) => pair[at % 2] as CaptureRecord);
    const work =
      calls.length > 0 ? { calls } : { messages: [user(given.question)], usage: { output_tokens: 0, input_tokens: 0 } };
    const tool_calls = [{ name: given.tool, id: given.said, arguments: {}, result: given.result, error: false }];
    const labels = { id, origin: 'benchmark', revision: 1, run: 'nightly', prompt: id, trial: 1 } as const;
    return [{ ...labels, ...work, timestamp, tool_calls, assertions, [given.ending]: given.said }];
  }
  const own = { ...given.labels, cost_usd: given.cost_usd, assertions, [given.ending]: given.said };
  const lines =
    given.kind === 'line'
      ? pair.map((call, at) => ({ ...call, ...own, id: `${id}-${at}`, timestamp: start + at * 5000 }))
      : [
          {
            ...own,
            id,
            timestamp,
            model: given.model,
            messages: [user(given.question), assistant(given.said)],
            usage: { cache_read_tokens: given.cached },
          },
        ];
  return lines.flatMap((line) => Object.values(checkRecord(JSON.parse(JSON.stringify(line)))) as CaptureRecord[]);
}

/** Captures as the gateway, the runner and imports give them, with odd characters, deep nesting and bodies that are cut. */
export const oddCaptures: fc.Arbitrary<Promise<CaptureRecord[]>> = fc
  .array(facts, { minLength: 2, maxLength: 6 })
  .map(async (all) => (await Promise.all(all.map(recordsOf))).flat());
