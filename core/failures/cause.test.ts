import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normaliseError } from './cause';

test.each([
  [
    'HTTP 404 {"error":{"message":"No order ORD-1","request_id":"a"}}',
    'HTTP 404 {"error":{"message":"No order ORD-22","request_id":"b"}}',
  ],
  ["ENOENT: no such file, open '/tmp/a.txt'", "ENOENT: no such file, open 'C:\\b c.md'"],
  ['No customer "Ada Lovelace" at ada@example.com', 'No customer "Bo" at bo@example.org'],
  ['Timed out after 30.5s calling https://a.example/x', 'Timed out after 7s calling https://b.example/y?z'],
])('%s is grouped with its like', (a, b) => {
  expect(normaliseError(a)).toBe(normaliseError(b));
});

test.each([
  ['HTTP 404 Failed', 'HTTP 503 Failed'],
  ['Exit code 1', 'Exit code 127'],
  ['HTTP 400 {"error":"Unknown report"}', 'HTTP 400 {"error":"Missing month"}'],
  ["It can't read what isn't there", "It can't write what isn't there"],
])('%s is kept apart from %s', (a, b) => {
  expect(normaliseError(a)).not.toBe(normaliseError(b));
});

test('a value that the error repeats from the call is taken out', () => {
  const error = (city: string) =>
    normaliseError(`No warehouse ${city}.`, { url: `https://a.example/stock?warehouse=${city}&n=1` });
  expect([error('leeds'), error('lyon')]).toEqual(['No warehouse …', 'No warehouse …']);
});

test('an error about no value stays as it is', () => {
  expect(normaliseError('HTTP 429: Slow down.')).toBe('HTTP 429: Slow down.');
});

test('ids never tell errors apart', () => {
  fc.assert(
    fc.property(
      fc.uuid(),
      fc.nat(),
      (id, line) => normaliseError(`Job ${id} failed at line ${line}`) === 'Job … failed at line …',
    ),
    { seed: 1 },
  );
});
