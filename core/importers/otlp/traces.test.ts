import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findAll, jsonLines, readText } from '@/core/importers/fixtures/read-text';
import { at, otlp } from '@/core/importers/fixtures/samples';
import { encodeMessage } from './protobuf';
import { traceRecords } from './trace-records';

const read = (...spans) => readText(JSON.stringify(otlp.request(...spans))).records;
const inputs = (records) => records.map((record) => record.usage?.input_tokens).sort();
const question = { role: 'user', content: 'Stock of lamps?' };
const asked = { id: 't1', type: 'function', function: { name: 'count', arguments: '{"sku":"lamp"}' } };
const reply = [
  { role: 'assistant', parts: [{ type: 'tool_call', id: 't1', name: 'count', arguments: { sku: 'lamp' } }] },
];
const CONVENTIONS = {
  'GenAI, as values and as JSON text': {
    ...otlp.chat(100, 10),
    'gen_ai.usage.cache_read.input_tokens': 60,
    'gen_ai.input.messages': [{ role: 'user', parts: [{ type: 'text', content: question.content }] }],
    'gen_ai.output.messages': JSON.stringify(reply),
  },
  'older GenAI': {
    'gen_ai.request.model': 'gpt-5-mini',
    'gen_ai.usage.prompt_tokens': 100,
    'gen_ai.usage.completion_tokens': 10,
    'gen_ai.usage.cache_read_input_tokens': 60,
    'gen_ai.prompt.0.role': 'user',
    'gen_ai.prompt.0.content': question.content,
    'gen_ai.completion.0.tool_calls.0.id': 't1',
    'gen_ai.completion.0.tool_calls.0.name': 'count',
    'gen_ai.completion.0.tool_calls.0.arguments': asked.function.arguments,
  },
  OpenInference: {
    'openinference.span.kind': 'LLM',
    'llm.model_name': 'gpt-5-mini',
    'llm.token_count.prompt': 100,
    'llm.token_count.completion': 10,
    'llm.token_count.prompt_details.cache_read': 60,
    'llm.input_messages.0.message.role': 'user',
    'llm.input_messages.0.message.contents.0.message_content.text': question.content,
    'llm.output_messages.0.message.tool_calls.0.tool_call.id': 't1',
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'count',
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments': asked.function.arguments,
  },
};
const TOOL = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'count' };
/** An agent with the sum of two equal calls, one of which is reported on two nested spans. */
const NESTED = [
  otlp.span(3, 2, otlp.chat(100, 10)),
  otlp.span(2, 1, otlp.chat(100, 10)),
  otlp.span(4, 1, otlp.chat(100, 10)),
  otlp.span(1, null, { ...otlp.chat(200, 20), 'gen_ai.operation.name': 'invoke_agent' }),
];

/** What the store would hold after one request a span: the highest revision under each id. */
function afterRequests(spans) {
  const known = [];
  const stored = new Map();
  for (const span of spans) {
    const { found, nodes } = traceRecords(findAll(JSON.stringify(otlp.request(span))), known);
    known.push(...nodes);
    for (const { record } of found)
      if (!(stored.get(record.id)?.revision >= record.revision)) stored.set(record.id, record);
  }
  return [...stored.values()];
}

describe('OTLP traces', () => {
  it.each(Object.keys(CONVENTIONS))('are read in %s', (name) => {
    expect(read(otlp.span(1, null, CONVENTIONS[name]))).toMatchObject([
      {
        origin: 'otlp',
        timestamp: at(1),
        duration_ms: 250,
        project: 'shop',
        session: 'ab'.repeat(16),
        model: 'gpt-5-mini',
        usage: { input_tokens: 100, cache_read_tokens: 60, output_tokens: 10 },
        request: { messages: [question] },
        response: { choices: [{ message: { role: 'assistant', tool_calls: [asked] } }] },
      },
    ]);
  });

  it('give the same records as protobuf, as lines, and with ids in hex', () => {
    const span = otlp.span(1, null, Object.values(CONVENTIONS)[0]);
    const inHex = { ...span, traceId: 'AB'.repeat(16), spanId: '01'.repeat(8) };
    expect(readText(encodeMessage('Request', otlp.request(span))).records).toEqual(read(span));
    expect(readText(jsonLines([otlp.request(), otlp.request(inHex)])).records).toEqual(read(span));
  });

  it('report protobuf that is cut', () => {
    const bytes = encodeMessage('Request', otlp.request(...NESTED));
    expect(readText(bytes.subarray(0, -9)).problems).toEqual([
      { line: 1, reason: expect.stringContaining('protobuf') },
    ]);
  });

  it('count a call once however many spans repeat it, and equal calls each', () => {
    expect(inputs(read(...NESTED))).toEqual([100, 100]);
  });

  it('count the same when each span comes in its own request, inner or outer first, even twice', () => {
    expect(inputs(afterRequests(NESTED))).toEqual([100, 100]);
    expect(inputs(afterRequests([...NESTED.toReversed(), ...NESTED]))).toEqual([100, 100]);
  });

  it('count a call once in any order, also when the span that links two reports of it comes last', () => {
    const { startTimeUnixNano, endTimeUnixNano } = otlp.span(1, null, {});
    const span = (id, attributes) => otlp.span(id, id - 1, attributes, { startTimeUnixNano, endTimeUnixNano });
    const spans = [span(1, otlp.chat(100, 10)), span(2, {}), span(3, otlp.chat(100, 10)), span(4, otlp.chat(100, 10))];
    const property = fc.property(fc.shuffledSubarray(spans, { minLength: spans.length }), (order) => {
      expect(inputs(afterRequests(order))).toEqual([100]);
    });
    fc.assert(property, { seed: 1 });
  });

  it('count equal calls each when they run side by side, before their parents arrive', () => {
    const call = otlp.span(3, 1, otlp.chat(100, 10));
    const { startTimeUnixNano, endTimeUnixNano } = call;
    const sibling = otlp.span(4, 1, otlp.chat(100, 10), { startTimeUnixNano, endTimeUnixNano });
    const cousin = otlp.span(5, 2, otlp.chat(100, 10), { startTimeUnixNano });
    expect(afterRequests([call, sibling, cousin])).toHaveLength(3);
  });

  it('count a call that a tool makes beside the call that ran the tool', () => {
    const spans = [otlp.span(1, null, otlp.chat(100, 1)), otlp.span(2, 1, TOOL), otlp.span(3, 2, otlp.chat(300, 1))];
    expect(inputs(read(...spans))).toEqual([100, 300]);
  });

  it('take the usage from an outer span where the inner has none', () => {
    const bare = { 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-5-mini' };
    expect(inputs(read(otlp.span(2, 1, bare), otlp.span(1, null, otlp.chat(100, 1))))).toEqual([100]);
  });

  it("put a tool span's error and time on the call that asked for it", () => {
    const failed = otlp.span(2, null, TOOL, { status: { code: 2, message: 'No such product' } });
    expect(read(failed, otlp.span(1, null, CONVENTIONS.OpenInference))[0].tool_calls).toMatchObject([
      { id: 't1', name: 'count', arguments: { sku: 'lamp' }, error: 'No such product', duration_ms: 250 },
    ]);
  });

  it("take a tool's result from the next request where no span ran it", () => {
    const answer = {
      'gen_ai.prompt.0.role': 'tool',
      'gen_ai.prompt.0.tool_call_id': 't1',
      'gen_ai.prompt.0.content': '7',
    };
    const next = otlp.span(2, null, { ...otlp.chat(120, 5), ...answer });
    expect(read(otlp.span(1, null, CONVENTIONS.OpenInference), next)[0].tool_calls).toMatchObject([{ result: '7' }]);
  });

  it('label a call by the session and user of its trace', () => {
    const root = otlp.span(1, null, { 'session.id': 'chat-7', 'user.id': 42 });
    expect(read(otlp.span(2, 1, otlp.chat(1, 1)), root)).toMatchObject([{ session: 'chat-7', user: '42' }]);
  });

  it('survive any parents and any attribute values', () => {
    const keys = [...Object.values(CONVENTIONS).flatMap(Object.keys), 'gen_ai.tool.name', 'gen_ai.tool.definitions'];
    const value = fc.oneof(
      fc.json(),
      fc.integer(),
      fc.constant('[{"parts":[null,{"type":"tool_call"}]},{"tool_calls":3}]'),
    );
    const span = fc.tuple(fc.nat(4), fc.nat(4), fc.dictionary(fc.constantFrom(...keys), value));
    const property = fc.property(fc.array(span), (spans) => {
      const records = read(...spans.map((given) => otlp.span(...given)));
      expect(new Set(records.map((record) => record.id)).size).toBe(records.length);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
