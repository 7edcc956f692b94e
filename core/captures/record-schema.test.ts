import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { captureLine } from '@/core/importers/fixtures/samples';
import { parseTimestamp } from './parse-timestamp';
import { checkRecord } from './record-schema';

const check = (fields) => checkRecord(captureLine(1, fields));

describe('checkRecord', () => {
  it('keeps unknown keys, drops null and empty labels, and takes numbers as ids and labels', () => {
    const { record } = check({ id: 7, user: 42, team: null, project: '', tags: null, extra: { a: [1] } });
    expect(record).toEqual({ ...captureLine(1), id: '7', user: '42', tags: null, extra: { a: [1] } });
  });

  it('reads numbers that are given as text', () => {
    const { record } = check({ usage: { input_tokens: '12', output_tokens: 0 }, cost_usd: '0.5' });
    expect(record).toMatchObject({ usage: { input_tokens: 12, output_tokens: 0 }, cost_usd: 0.5 });
  });

  it.each([
    { prompt_tokens: 30, prompt_tokens_details: { cached_tokens: 20 }, completion_tokens: 5 },
    { input_tokens: 10, cache_read_input_tokens: 20, output_tokens: 5 },
    { promptTokenCount: 30, cachedContentTokenCount: 20, candidatesTokenCount: 5 },
  ])("reads a provider's own usage %j", (usage) => {
    expect(check({ usage }).record.usage).toMatchObject({ input_tokens: 30, cache_read_tokens: 20, output_tokens: 5 });
  });

  it.each([
    [{ response: null }, 'no "response"'],
    [{ request: 3 }, '"request" must be an object'],
    [{ usage: { input_tokens: -1 } }, '"usage.input_tokens" must be a whole number'],
    [{ usage: { output_tokens: 1e300 } }, '"usage.output_tokens" must be a whole number'],
    [{ usage: { input_tokens: 5, cache_read_tokens: 9 } }, 'within input_tokens'],
    [{ cost_usd: '1,5' }, '"cost_usd" must be a number'],
    [
      { timestamp: '01/02/2026' },
      '"timestamp" must be ISO 8601, such as 2026-01-31T09:30:00Z, or Unix time; found "01/02',
    ],
    [{ id: true }, 'text or a number'],
    [{ dialect: 'cohere' }, 'must be one of openai-chat'],
    [{ tool_calls: [{ result: 'ok' }] }, '"tool_calls[0].name"'],
    [{ assertions: [{ type: 'regex', passed: 'no' }] }, '"assertions[0].passed" must be true or false'],
    [{ calls: [{ request: {} }] }, '"calls[0]" must have'],
  ])('names the fault in %j', (fields, reason) => {
    expect(check(fields).reason).toContain(reason);
  });

  it('does not repeat a key that it finds in a bad value', () => {
    const key = `sk-proj-${'aB3dE6gH9j'.repeat(5)}`;
    expect(check({ timestamp: key }).reason).not.toContain(key);
  });

  it('never throws, and leaves a checked record as it is', () => {
    const keys = ['id', 'user', 'usage', 'timestamp', 'trial', 'skills', 'tool_calls', 'messages', 'error', 'other'];
    const value = fc.oneof(fc.jsonValue(), fc.constantFrom(' ', ' a ', '12', 1.7e9, [{ name: 1, error: {} }]));
    const property = fc.property(fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 2 }), (fields) => {
      const first = check(fields);
      if ('record' in first) expect(checkRecord(first.record)).toEqual(first);
      else expect(first.reason).not.toBe('');
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('parseTimestamp', () => {
  it.each([
    '2026-03-01T09:00:00Z',
    '2026-03-01 09:00:00',
    '2026-03-01T14:45+05:45',
    '2026-03-01 04:00:00.000000-05',
    'Sun, 01 Mar 2026 09:00:00 GMT',
    '1772355600',
    1772355600,
    1772355600000,
    1772355600000000000,
  ])('reads %s', (value) => {
    expect(parseTimestamp(value)).toBe('2026-03-01T09:00:00.000Z');
  });

  it.each(['01/03/2026', '2026-02-30T00:00:00Z', '2026-03-01T25:00Z', '1 March', 46082, 20260301, true])(
    'refuses %s',
    (value) => expect(parseTimestamp(value)).toBeUndefined(),
  );
});
