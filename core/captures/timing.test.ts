import { expect, test } from 'vitest';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { readCapture } from './read-capture';
import { sessionTiming } from './session-timing';
import { timingOf } from './timing';

const at = (ms) => new Date(Date.UTC(2026, 0, 1) + ms).toISOString();
const spansOf = (record) => timingOf(readCapture(record), record);
const rows = (spans) => spans.map(({ name, start_ms, duration_ms }) => [name, start_ms, duration_ms]);

const asks = chatRecord({ reply: callsTool('c1', 'lookup') });
const answers = chatRecord({ history: [user('Hello'), callsTool('c1', 'lookup'), toolResult('c1', 'Error: no')] });
const tool_calls = [{ name: 'lookup', result: 'Error: no', duration_ms: 300 }];

test("a trial's tools lie between the call that asked and the next", () => {
  const calls = [
    { ...asks, timestamp: at(5), duration_ms: 900, ttft_ms: 200 },
    { ...answers, timestamp: at(1210), duration_ms: 500 },
  ];
  const spans = spansOf({ timestamp: at(0), calls, tool_calls });
  expect(rows(spans)).toEqual([
    ['gpt-5-mini', 5, 900],
    ['lookup', 905, 300],
    ['gpt-5-mini', 1210, 500],
  ]);
  expect(spans).toMatchObject([{ ttft_ms: 200, failed: false }, { failed: true }, { ttft_ms: null }]);
});

test('a time that was not recorded stays unknown', () => {
  expect(rows(spansOf({ timestamp: at(0), calls: [asks, answers], tool_calls }))).toEqual([
    ['gpt-5-mini', 0, null],
    ['lookup', null, 300],
    ['gpt-5-mini', null, null],
  ]);
  const messages = [user('Hello'), callsTool('c1', 'lookup'), toolResult('c1', 'Yes'), assistant('Yes')];
  expect(rows(spansOf({ messages, duration_ms: 2000 }))).toEqual([
    ['Whole conversation', 0, 2000],
    ['lookup', null, null],
  ]);
});

test('a session is on one axis, on which a long wait has a row and no width', () => {
  const turns = [0, 1500, 602_500].map((ms) => ({
    capture: { timestamp: at(ms) },
    timing: spansOf(chatRecord({ timestamp: at(ms), duration_ms: 1000 })),
  }));
  expect(rows(sessionTiming(turns))).toEqual([
    ['gpt-5-mini', 0, 1000],
    ['gpt-5-mini', 1500, 1000],
    ['Pause', 2500, 600_000],
    ['gpt-5-mini', 2500, 1000],
  ]);
});
