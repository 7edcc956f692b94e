import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assistant, chatRecord, user } from '@/testing/chat-records';
import { compress } from './compress';
import { packRecord, unpackRecord } from './pack-record';

const roundTrip = (record) => {
  const { body, blocks } = packRecord(record);
  return unpackRecord(
    compress(body),
    blocks.map(({ text }) => text),
  );
};

test('any record unpacks to what it was, inline or in blocks', () => {
  const long = fc.string({ unit: 'binary', minLength: 150, maxLength: 300 });
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), long, fc.array(long, { maxLength: 5 }));
  const body = fc.dictionary(
    fc.constantFrom('messages', 'tools', 'system', 'input', 'body', 'calls', '__proto__', 'x'),
    value,
  );
  const record = fc.record(
    { request: body, response: value, calls: fc.array(fc.record({ request: body }), { maxLength: 2 }) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(record, (given) => {
      const clean = JSON.parse(JSON.stringify(given));
      expect(roundTrip(clean)).toEqual(clean);
      expect(roundTrip(clean)).toEqual(clean);
    }),
    { seed: 11, numRuns: 150 },
  );
});

test('a conversation goes into blocks once it repeats, and a lone prompt stays inline', () => {
  const [system, first, reply, second] = ['system', 'first', 'reply', 'second'].map((word) =>
    `${word} of a talk `.repeat(30),
  );
  const opening = [{ role: 'system', content: system }, user(first)];
  expect(packRecord(chatRecord({ history: opening })).blocks).toHaveLength(0);
  expect(packRecord(chatRecord({ history: [opening[0], user('other '.repeat(50))] })).blocks).toHaveLength(1);
  expect(packRecord(chatRecord({ history: [...opening, assistant(reply), user(second)] })).blocks).toHaveLength(4);
});

test('the fingerprint follows what the source said, not key order, team or inferred keys', () => {
  const { request, response } = chatRecord();
  const fingerprint = (record) => packRecord(record).fingerprint;
  const plain = fingerprint({ id: 'a', request, response });
  expect(fingerprint({ response, request, id: 'a', team: 'other' })).toBe(plain);
  expect(fingerprint({ id: 'a', request, response, session: 's', inferred: ['session'] })).toBe(plain);
  expect(fingerprint({ id: 'a', request, response, session: 's' })).not.toBe(plain);
  expect(fingerprint({ id: 'b', request, response })).not.toBe(plain);
});

test('a secret is masked every time that its message comes, and the masked record keeps the fingerprint', () => {
  const secret = `sk-ant-api03-${'aB3dE6gH9'.repeat(10)}`;
  const record = chatRecord({
    history: [user(`${'padding '.repeat(40)}${secret}`)],
    reply: assistant(`Use ${secret}`),
  });
  for (let time = 0; time < 3; time++)
    expect(JSON.stringify([roundTrip(record), packRecord(record).record])).not.toContain(secret);
  expect(packRecord(roundTrip(record)).fingerprint).toBe(packRecord(record).fingerprint);
});

test('a recurring message is never taken for one that merely looks like it', () => {
  const padding = 'x'.repeat(400);
  const message = { role: 'user', content: padding, count: 1 };
  const lookalikes = [
    { ...message, content: `${padding.slice(0, 7)}y${padding.slice(8)}` },
    { ...message, count: 2 },
    { count: 1, role: 'user', content: padding },
  ];
  const stored = (item) => JSON.stringify(roundTrip({ messages: [item] }).messages[0]);
  for (const item of [message, message, message, ...lookalikes]) expect(stored(item)).toBe(JSON.stringify(item));
  message.count = 3;
  expect(stored(message)).toBe(JSON.stringify(message));
});
