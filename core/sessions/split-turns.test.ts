import fc from 'fast-check';
import { expect, it } from 'vitest';
import { eventSchema } from '@/core/records/events';
import { endingOf, splitTurns } from './split-turns';

const call = (events, fields = {}) => ({
  agent: null,
  partial: false,
  failure_kind: null,
  tool_call_count: 0,
  events: events.map((event) => (typeof event === 'string' ? { type: event } : event)),
  ...fields,
});

const anyEvent = fc.record({
  type: fc.constantFrom(...eventSchema.shape.type.options, 'prompt', 'prompt'),
  when: fc.constantFrom(undefined, undefined, 'reply', 'later'),
  key: fc.constantFrom(undefined, 'a', 'b', 'c'),
});
const anyCall = fc.record({
  agent: fc.constantFrom(null, null, null, 'x', 'y'),
  partial: fc.boolean(),
  failure_kind: fc.constantFrom(null, 'tool', 'provider'),
  events: fc.option(fc.array(anyEvent, { maxLength: 4 })),
});

it('puts every call in exactly one turn, in order, and takes messages from the main conversation alone', () => {
  const property = fc.property(fc.array(anyCall, { maxLength: 15 }), (given) => {
    const calls = given.map((each, id) => ({ ...each, id }));
    const turns = splitTurns(calls);
    const ids = turns.map((turn) => turn.calls.map(({ id }) => id));
    const ascending = (list) => list.toSorted((a, b) => a - b);
    expect(ascending(ids.flat())).toEqual(calls.map(({ id }) => id));
    expect(ids.map(ascending)).toEqual(ids);
    for (const { prompt } of turns.filter((turn) => turn.prompt))
      expect([prompt.call.agent, prompt.call.events[prompt.index].type]).toEqual([null, 'prompt']);
  });
  fc.assert(property, { seed: 17, numRuns: 500 });
});

it('keeps a sub-agent in the turn in which it began', () => {
  const calls = [call(['prompt']), call(['prompt'], { agent: 'x' }), call(['prompt']), call([], { agent: 'x' })];
  expect(splitTurns(calls).map((turn) => turn.calls.map((each) => calls.indexOf(each)))).toEqual([[0, 1, 3], [2]]);
});

it('takes a request that is sent again after the client hung up for no interruption', () => {
  const prompt = { type: 'prompt', key: 'a' };
  const turns = splitTurns([call([prompt], { partial: true }), call([prompt]), call([{ ...prompt, key: 'b' }])]);
  expect(turns.map(({ calls, signals }) => [calls.length, signals.length])).toEqual([
    [2, 0],
    [1, 0],
  ]);
});

it.each([
  ['answered', [call(['prompt']), call(['side_call'], { tool_call_count: 1 })]],
  ['unfinished', [call(['prompt'], { tool_call_count: 1 })]],
  ['declined', [call(['prompt', { type: 'declined', when: 'reply' }], { tool_call_count: 1 })]],
  ['interrupted', [call(['prompt', { type: 'interrupted', when: 'later' }])]],
  ['error', [call(['prompt'], { failure_kind: 'provider' })]],
])('ends a turn as %s', (ending, calls) => {
  expect(splitTurns(calls).map(endingOf)).toEqual([ending]);
});
