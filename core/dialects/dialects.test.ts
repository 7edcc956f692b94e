import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import { splitContext } from '@/core/context/split-context';
import { priceCall } from '@/core/prices/price-call';
import { DIALECT_NAMES } from '@/core/records/capture';
import { withStreamsMasked } from '@/core/storage/mask-stream';
import { errorBody } from './error-body';
import { eventStream, loadFixture } from './fixtures/load-fixture';

/** A copy of a value in which the `target`th of all its nested values is replaced. */
function replaceAt(value: unknown, target: number, replacement: unknown): unknown {
  let seen = 0;
  return JSON.parse(JSON.stringify(value, (_, item) => (++seen === target + 2 ? replacement : item)));
}

describe.each(DIALECT_NAMES)('%s', (dialect) => {
  const { request, reply, stream } = loadFixture(dialect);
  const events = [...stream.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json ?? ''));
  const whole = readCapture({ request: JSON.parse(request), response: JSON.parse(reply) });

  // Converse gives a reply no id, and does not count reasoning apart.
  const converse = dialect === 'bedrock-converse';

  it('is recognised and read from its bodies alone', () => {
    expect(whole).toMatchObject({
      model: 'model-1',
      response_id: converse ? null : 'reply-1',
      text: 'Let me check.',
      usage: { input_tokens: 120, cache_read_tokens: 100, output_tokens: 30, reasoning_tokens: converse ? 0 : 10 },
      usage_estimated: false,
      tool_calls: [{ id: 'call-1', name: 'stock', arguments: { sku: 'K-1' }, result: null }],
      exchanges: [{ dialect, request: { tools: [{ name: 'stock' }] } }],
      failure: null,
    });
    expect(whole.conversation.map(({ role }) => role)).toEqual(['system', 'user', 'assistant']);
  });

  it.each([
    ['text', reply],
    ['a stream', stream],
    ['a stream with CRLF', stream.replaceAll('\n', '\r\n')],
    ['a stream with CR', stream.replaceAll('\n', '\r')],
    ['a stream with a BOM and comments', `\uFEFF: hello\n\n${stream.replaceAll('\n\n', '\n\n: ping\n\n')}`],
    ['a stream with no final blank line', stream.trimEnd()],
    ['a JSON array', JSON.stringify(events, null, 1)],
    ['parsed events', events],
  ])('reads the same from %s', (_, body) => {
    expect(readCapture({ request, response: { status: 200, body } })).toEqual(whole);
  });

  it.each([
    ['stream', stream],
    ['array', JSON.stringify(events)],
    ['body', reply],
  ])('keeps what arrived of a %s, wherever it is cut', (_, body) => {
    let kept = '';
    for (let end = 7; end <= body.length; end++) {
      const { text, model } = readCapture({ dialect, request, response: body.slice(0, end) });
      expect([text.startsWith(kept), whole.text.startsWith(text), [null, 'model', 'model-1'].includes(model)]).toEqual([
        true,
        true,
        true,
      ]);
      kept = text;
    }
    expect(kept).toBe(whole.text);
  });

  it('flags the usage of a reply that the client hung up on', () => {
    const capture = readCapture({ request, response: stream.slice(0, stream.indexOf('check.')), partial: true });
    expect(capture).toMatchObject({ text: 'Let me ', usage_estimated: true });
    expect(capture.usage?.output_tokens).toBeGreaterThan(1);
  });

  it('fails on an error inside a 200 stream', () => {
    const response = eventStream(...events.slice(0, 2), errorBody(converse ? null : dialect, 529, 'Overloaded'));
    expect(readCapture({ request, response })).toMatchObject({
      status: 200,
      score: 0,
      failure: { kind: 'provider', message: 'Overloaded' },
    });
  });

  it.each([
    [errorBody(dialect, 502, 'No way'), 'HTTP 502: No way'],
    [JSON.stringify([errorBody(converse ? null : dialect, 502, 'No way')]), 'HTTP 502: No way'],
    ['<html><head><title>Bad Gateway</title></head></html>', 'HTTP 502: Bad Gateway'],
    ['upstream\nreset', 'HTTP 502: upstream reset'],
    [{ detail: 'No way' }, 'HTTP 502: No way'],
    [{ fault: 7 }, 'HTTP 502: {"fault":7}'],
    ['', 'HTTP 502'],
  ])('reads the error body %j', (body, message) => {
    const capture = readCapture({ request, response: { status: 502, body } });
    expect(capture).toMatchObject({ status: 502, model: null, usage: null, text: '', score: 0, failure: { message } });
  });

  it('takes any value in any place', () => {
    const hostile = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(4e9, -1, 1e308, '__proto__', [null], { toString: 1 }, JSON.parse('{"__proto__":{"polluted":1}}')),
    );
    fc.assert(
      fc.property(fc.nat(70), hostile, fc.boolean(), (at, value, streamed) => {
        const response = streamed
          ? JSON.stringify(replaceAt(events, at, value))
          : replaceAt(JSON.parse(reply), at % 30, value);
        const capture = readCapture(
          withStreamsMasked({ dialect, request: replaceAt(JSON.parse(request), at % 20, value), response }),
        );
        for (const exchange of capture.exchanges) priceCall(exchange, {});
        expect(splitContext(capture).reduce((sum, { tokens }) => sum + tokens, 0)).toBe(
          capture.usage?.input_tokens ?? 0,
        );
      }),
      { seed: 1, numRuns: 1500 },
    );
    expect(Object.prototype).not.toHaveProperty('polluted');
  });
});

describe('streamed chat tool calls', () => {
  const callsOf = (...fragments: object[]) =>
    readCapture({
      request: {},
      response: eventStream(...fragments.map((fragment) => ({ choices: [{ delta: { tool_calls: [fragment] } }] }))),
    }).tool_calls.map((call) => [call.name, call.arguments]);
  const part = (text: string, name?: string) => ({ function: { name, arguments: text } });
  const both = [
    ['a', [1]],
    ['b', [2]],
  ];

  it('keeps interleaved fragments apart by index or id', () => {
    for (const [a, b] of [
      [{ index: 0 }, { index: 4e9 }],
      [{ id: 'x' }, { id: 'y' }],
      [
        { index: 0, id: 'x' },
        { index: 0, id: 'y' },
      ],
    ]) {
      expect(
        callsOf(
          { ...a, ...part('[', 'a') },
          { ...b, ...part('[', 'b') },
          { ...a, ...part('1]') },
          { ...b, ...part('2]') },
        ),
      ).toEqual(both);
    }
  });

  it('starts a call at each name where there is neither', () => {
    expect(callsOf(part('[', 'a'), part('1]'), part('[2]', 'b'))).toEqual(both);
  });

  it('keeps arguments that are broken or nest too deeply as text', () => {
    const deep = '['.repeat(50_000) + ']'.repeat(50_000);
    expect(callsOf(part('{"a', 'a'), part(deep, 'b'))).toEqual([
      ['a', '{"a'],
      ['b', deep],
    ]);
  });
});
