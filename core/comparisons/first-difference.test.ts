import { expect, test } from 'vitest';
import type { Step } from '@/core/captures/conversation-steps';
import { toolCallsOf } from '@/core/captures/tool-calls';
import { findFirstDifference } from './first-difference';

const say = (role: Step['role'], text: string): Step => ({ role, type: 'text', text });

function calls(name: string, input: object, result: string, id = 'call'): Step[] {
  return toolCallsOf([
    { role: 'assistant', parts: [{ type: 'tool_call', id, name, arguments: input }] },
    { role: 'tool', parts: [{ type: 'tool_result', id, name, text: result, is_error: false }] },
  ]).map((call) => ({ role: 'assistant', type: 'tool_call', call }));
}

const ASK = say('user', 'Stock?');

test('looks past the instructions, reasoning and the text of the skill, to the first call that differs', () => {
  const baseline = [
    say('system', 'Old'),
    ASK,
    ...calls('read_skill', { name: 'a' }, 'v1'),
    ...calls('get', { page: 1 }, ''),
  ];
  const candidate: Step[] = [
    say('system', 'New'),
    ASK,
    { role: 'assistant', type: 'reasoning', text: 'Hm' },
    ...calls('read_skill', { name: 'a' }, 'v2'),
    ...calls('get', { page: 2 }, ''),
  ];
  expect(findFirstDifference({ baseline, candidate })).toEqual({
    shared: 2,
    at: { baseline: 3, candidate: 4 },
    by: 'action',
  });
});

test('tells another result from another action', () => {
  const difference = findFirstDifference({
    baseline: [ASK, ...calls('get', {}, '7')],
    candidate: [ASK, ...calls('get', {}, '8')],
  });
  expect(difference).toMatchObject({ shared: 1, by: 'result' });
});

test('call ids and the order of arguments are no difference', () => {
  const baseline = calls('get', { a: 1, b: 2 }, 'ok', 'x');
  expect(findFirstDifference({ baseline, candidate: calls('get', { b: 2, a: 1 }, 'ok', 'y') }).by).toBeNull();
});

test('one side may end where the other goes on', () => {
  const difference = findFirstDifference({ baseline: [ASK, say('assistant', 'Seven')], candidate: [ASK] });
  expect(difference).toEqual({ shared: 1, at: { baseline: 1, candidate: null }, by: 'action' });
});
