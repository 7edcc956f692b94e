import { expect, test } from 'vitest';
import { readCapture } from '@/core/captures/read-capture';
import type { JsonObject } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { addReplies, type Replies, repeatsReplies } from './repeats';

function repeats(deleted: CaptureRecord, history: JsonObject[]): boolean {
  const replies: Replies = new Map();
  addReplies(replies, readCapture(deleted));
  return repeatsReplies(readCapture(chatRecord({ history })), replies);
}

const [ada, bo, next] = [user('I am Ada'), user('This is Bo'), user('And then?')];

test('a stock reply counts after its own question or none, and not after somebody else’s', () => {
  const reply = assistant('How can I help?');
  const deleted = chatRecord({ history: [user('Context: none. I am Ada')], reply });
  expect(repeats(deleted, [ada, reply, next])).toBe(true);
  expect(repeats(deleted, [{ role: 'system', content: 'Be brief' }, reply, next])).toBe(true);
  expect(repeats(deleted, [bo, reply, next])).toBe(false);
  expect(repeats(deleted, [ada, assistant('Hello'), next])).toBe(false);
});

test('a long reply or id counts after any question, and a numbered id does not', () => {
  const long = assistant('Ada has ordered tea. '.repeat(10));
  expect(repeats(chatRecord({ history: [ada], reply: long }), [user('Summary'), long, next])).toBe(true);
  for (const id of ['call_Zk3v9QpL2mXa', 'call_0']) {
    const [call, result] = [callsTool(id, 'find'), toolResult(id, 'Found')];
    const deleted = chatRecord({ history: [ada], reply: call });
    expect(repeats(deleted, [ada, call, result])).toBe(true);
    expect(repeats(deleted, [result])).toBe(true);
    expect(repeats(deleted, [bo, call, result])).toBe(id !== 'call_0');
  }
});

test('a call that got no reply is repeated by its retry and by what follows that', () => {
  const refused = {
    ...chatRecord({ history: [ada] }),
    response: { status: 429, body: { error: { message: 'Wait' } } },
  };
  expect(repeats(refused, [ada])).toBe(true);
  expect(repeats(refused, [ada, assistant('Hello'), next])).toBe(true);
  expect(repeats(refused, [bo])).toBe(false);
});
