import { expect, it } from 'vitest';
import type { AssertionResult } from '@/core/records/capture';
import type { ToolCallRecord } from '@/core/records/record';
import { scoreCapture } from './score';
import { recordedToolCall } from './tool-calls';

const score = (calls: Partial<ToolCallRecord>[], assertions: AssertionResult[] = []) =>
  scoreCapture({
    tool_calls: calls.map((call) => recordedToolCall({ name: 'tool', result: 'ok', ...call })),
    assertions,
  });

it.each<[Partial<ToolCallRecord>, number]>([
  [{ error: true, result: '' }, 0],
  [{ error: false, result: 'Error: quoted from a log' }, 1],
  [{ result: '', duration_ms: 40_000 }, 0.3],
  [{ result: '{}' }, 0.3],
  [{ result: '[]' }, 1],
  [{ result: null }, 1],
  [{ name: 'http_request', result: 'HTTP 204 No Content' }, 0.3],
  [{ name: 'http_request', result: 'HTTP 200 OK\n\n{}' }, 0.3],
  [{ name: 'http_request', result: 'HTTP 200 {"a":1}' }, 1],
  [{ name: 'http_request', result: 'HTTP 404\n{}' }, 0],
  [{ name: 'http_request', result: 'HTTP 404\n{}', error: null }, 0],
  [{ duration_ms: 1000 }, 1],
  [{ duration_ms: 15_500 }, 0.5],
  [{ duration_ms: 30_000 }, 0],
  [{ duration_ms: 30_001 }, 0.2],
])('scores the call %j as %d', (call, expected) => {
  expect(score([call]).tool_score).toBe(expected);
});

it('multiplies the mean tool score by the share of assertions passed', () => {
  const assertions = [true, false, null].map((passed) => ({ type: 'response_contains', value: 'kettle', passed }));
  expect(score([{}, { duration_ms: 15_500 }], assertions)).toEqual({
    tool_score: 0.75,
    score_factor: 0.5,
    score: 0.375,
    untimed_score: 0.5,
    failure: { kind: 'assertion', message: 'response_contains: kettle' },
  });
});

it('requires no call of a tool that has only an upper bound', () => {
  const bounded = (bounds: object) => [
    { type: 'tool_called', tool: 'other', ...bounds, passed: false },
    { type: 'response_contains', passed: true },
  ];
  const scores = [{ times_max: 2 }, { times_min: 1, times_max: 2 }].map((bounds) => score([], bounded(bounds)).score);
  expect(scores).toEqual([0.5, 0]);
});

it('is zero only when a required tool was never called', () => {
  const assertions = [
    { type: 'tool_called', tool: 'tool', times: 2, passed: false },
    { type: 'response_contains', passed: true },
  ];
  expect([score([], assertions).score, score([{}], assertions).score]).toEqual([0, 0.5]);
  expect(score([], [{ type: 'tool_called', tool: 'tool', times: 0, passed: true }]).score).toBe(1);
});

it('does not take slow for failing', () => {
  expect(score([{ duration_ms: 60_000 }]).failure).toBeNull();
});

it.each([
  ['Error: no such user', 'Error: no such user'],
  ['Error executing tool find: bad id', 'Error executing tool find: bad id'],
  ['TypeError: x is not a function', 'TypeError: x is not a function'],
  ['Traceback (most recent call last):\n  File "a.py"\nKeyError: 1\n', 'KeyError: 1'],
  ['{"error":"Not found"}', 'Not found'],
  ['{"error":{"message":"Not found"}}', 'Not found'],
  ['{"isError":true,"content":[{"type":"text","text":"Denied"}]}', 'Denied'],
  ['HTTP 503\nBusy', 'HTTP 503 Busy'],
  ['Exit code: 2\nWall time: 1 seconds\nOutput:\nno', 'Exit code 2'],
  ['Chunk ID: 1\nProcess exited with code 1\nOutput:\n', 'Exit code 1'],
  ['{"output":"no","metadata":{"exit_code":127}}', 'Exit code 127'],
  ['Command: ls\nOutput: no\nError: (none)\nExit Code: 2\nSignal: 0', 'Exit code 2'],
  ['{"success":false,"message":"No such order"}', 'No such order'],
  ['{"ok":false,"error":"channel_not_found"}', 'channel_not_found'],
  ['{"status":"error","message":"Busy"}', 'Busy'],
  ['{"data":null,"errors":[{"message":"Cannot query field"}]}', 'Cannot query field'],
  ['Failed to open a.txt', 'Failed to open a.txt'],
  ['Wrong city.\n\nFix the errors and try again.', 'Wrong city. Fix the errors and try again.'],
  ['Failed to connect, retrying\nConnected', null],
  ['{"file":"a.ts","errors":[{"message":"Unused import"}]}', null],
  ['{"status":"failed","payment":{"success":false}}', null],
  ['Errors: 0', null],
  ['Error: 0', null],
  ['Error handling in Go', null],
  ['try {\n} catch {\n  throw new Error("x");\n}', null],
  ['Found it.\nError: in a log', null],
  ['{"error":null,"data":1}', null],
  ['{"error":{},"data":{"error":"old"}}', null],
  ['{"isError":false,"error":"x"}', null],
  ['HTTP 200\n{"error":"x"}', null],
  ['Exit code: 0\nOutput:\nExit code: 1', null],
])('finds in the result %j the error %j', (result, error) => {
  expect(recordedToolCall({ name: 'tool', result }).error).toBe(error);
});
