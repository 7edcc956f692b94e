import { describe, expect, it } from 'vitest';
import type { Message } from '@/core/records/capture';
import { conversationSteps, openSteps } from './conversation-steps';
import { recordedToolCall } from './tool-calls';

const say = (role: Message['role'], text: string): Message => ({ role, parts: [{ type: 'text', text }] });
const call = (id: string): Message => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id, name: 'find', arguments: {} }],
});
const result = (id: string, text: string): Message => ({
  role: 'tool',
  parts: [{ type: 'tool_result', id, name: null, text, is_error: null }],
});

describe('conversationSteps', () => {
  it('joins a call with its result, and keeps a result whose call the provider holds', () => {
    const steps = conversationSteps([result('old', 'earlier'), call('a'), result('a', 'found'), say('assistant', ' ')]);
    expect(steps).toMatchObject([
      { type: 'tool_result', text: 'earlier' },
      { type: 'tool_call', call: { result: 'found' } },
    ]);
  });

  it("puts the capture's own calls on the newest calls, and appends those that the messages lack", () => {
    const own = [recordedToolCall({ name: 'find', error: 'gone' }), recordedToolCall({ name: 'unseen' })];
    expect(conversationSteps([call('a'), result('a', 'found'), call('b')], own)).toMatchObject([
      { call: { result: 'found', error: null } },
      { call: { error: 'gone' } },
      { call: { name: 'unseen' } },
    ]);
  });

  const own = (id: string | undefined, name: string, client_name?: string) =>
    recordedToolCall({ id, name, client_name, own: true });
  const names = (steps) => steps.map((step) => step.call?.name ?? `${step.role}: ${step.text}`);

  it("shows a client's calls once, under the record's names, and each call of a script", () => {
    const messages = [call('a'), call('b'), call('c'), say('assistant', 'Done.')];
    const calls = [
      own('a', 'read_skill'),
      own('a+1', 'bash'),
      own('b#1', 'one'),
      own('item_4', 'computed'),
      own('b#2', 'two'),
      own(undefined, 'renamed', 'find'),
      own('z', 'late'),
    ];
    expect(names(conversationSteps(messages, calls, 'Done.\n'))).toEqual([
      ...calls.map(({ name }) => name),
      'assistant: Done.',
    ]);
  });

  it("joins a client's instructions, and its reminders", () => {
    const [a, b] = ['<system-reminder>a', '<system-reminder>b'];
    const messages = [say('system', 'One'), say('system', 'Two'), say('user', a), say('user', b), say('user', 'Go')];
    expect(names(conversationSteps(messages, [], ''))).toEqual([
      'system: One\n\nTwo',
      `user: ${a}\n\n${b}`,
      'user: Go',
    ]);
  });

  it('tells calls apart whose provider gives them all one id', () => {
    const steps = conversationSteps(
      [call('0'), say('user', 'More'), call('0')],
      [own('0', 'first'), own('0', 'second')],
    );
    expect(names(steps)).toEqual(['first', 'user: More', 'second']);
  });

  it("ends with a program's reply where that is not its model's", () => {
    expect(names(conversationSteps([say('assistant', '{"sum": 42}')], [], 'It is 42.'))).toEqual([
      'assistant: {"sum": 42}',
      'agent: It is 42.',
    ]);
  });
});

describe('openSteps', () => {
  const turns = (count: number) =>
    Array.from({ length: count }, () => [say('user', 'q'), say('assistant', 'a')]).flat();

  it('opens all of a short conversation, and only the newest turn of a long one', () => {
    expect(openSteps(conversationSteps(turns(2))).size).toBe(4);
    expect([...openSteps(conversationSteps(turns(500)))]).toEqual([998, 999]);
  });

  it('keeps the prompt in view above a long tool loop', () => {
    const open = openSteps(
      conversationSteps([say('user', 'q'), ...Array.from({ length: 200 }, (_, id) => call(`${id}`))]),
    );
    expect([open.has(0), open.has(1), open.has(200)]).toEqual([true, false, true]);
  });

  it('starts at a given step', () => {
    expect([...openSteps(conversationSteps(turns(2)), 2)]).toEqual([2, 3]);
  });
});
