import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tokensByKind, tokensOf } from './kinds';
import { LoggedHistory, wholeBlocks } from './logged-history';

const asks = (tokens) => ({ kind: 'user', name: 'Fix it', tokens });
const result = (call_id, tokens) => ({ kind: 'tool_result', name: 'unknown', tokens, result: { call_id, fields: [] } });
const writes = (name, tokens) => ({ kind: 'history', name, tokens });
const tool = (id, name, skill = null, tokens = 0) => ({ id, name, skill, source: null, tokens });
const call = (input_tokens, request, reply = [], asked = [], more = {}) => ({
  step: { request, reply, asked },
  input_tokens,
  cache_read_tokens: 0,
  compacted: false,
  ...more,
});

/** All prompts are rebuilt before any is read, so that a later call which changes an earlier prompt shows. */
function rebuilt(calls) {
  const history = new LoggedHistory();
  return calls.map((each) => history.next(each)).map((prompt, at) => wholeBlocks(prompt, calls[at].input_tokens));
}

const OPENING = [
  call(20_100, [asks(100)], [writes('Reasoning', 400), writes('Tool calls', 100)], [tool('a', 'Read')]),
  call(26_850, [result('a', 4000)], [writes('Replies', 200)]),
];

it('shares the growth of a prompt among the reply and the results that caused it', () => {
  expect(rebuilt(OPENING)[1]).toMatchObject([
    { name: 'Reasoning', tokens: 600 },
    { name: 'Tool calls', tokens: 150 },
    { kind: 'tool_result', name: 'Read', tokens: 6000 },
    { kind: 'user', tokens: 100 },
    { kind: 'unrecorded', tokens: 20_000 },
  ]);
});

it('takes a prompt that shrank at a new turn to have lost its reasoning', () => {
  const [, , third] = rebuilt([...OPENING, call(26_850 - 600 + 450, [asks(100)])]);
  expect(third.map(({ name }) => name)).not.toContain('Reasoning');
  expect(third).toContainEqual({ kind: 'history', name: 'User messages', tokens: 100 });
  expect(tokensByKind(third)).toMatchObject({ tool_result: 6000, user: 150, unrecorded: 20_000 });
});

it('leaves growth that the log does not explain unrecorded, from that call on', () => {
  const prompts = rebuilt([...OPENING, call(57_300, [asks(100)])]);
  expect(prompts.map((blocks) => tokensByKind(blocks).unrecorded)).toEqual([20_000, 20_000, 50_000]);
});

it('starts again at a compaction', () => {
  const [, , third] = rebuilt([...OPENING, call(21_500, [writes('Summary', 1000)], [], [], { compacted: true })]);
  expect(tokensByKind(third)).toMatchObject({ history: 1500, tool_result: 0, unrecorded: 20_000 });
});

it('carries over the input of a refused call, names a loaded skill, and finds a result that only its call has', () => {
  const [, , third] = rebuilt([
    call(0, [asks(100)]),
    call(1100, [], [], [tool('a', 'Skill', 'refunds', 500)]),
    call(1600, []),
  ]);
  expect(tokensByKind(third)).toMatchObject({ user: 100, skill: 500, unrecorded: 1000 });
});

it('adds up to the reported input, whatever the counts', () => {
  const size = fc.integer({ min: 1, max: 30_000 });
  const request = fc.array(
    fc.oneof(
      size.map(asks),
      size.map((tokens) => result('a', tokens)),
    ),
    { maxLength: 3 },
  );
  const reply = fc.array(
    fc.tuple(fc.constantFrom('Reasoning', 'Replies'), size).map((args) => writes(...args)),
    { maxLength: 2 },
  );
  const logged = fc.record({
    step: fc.option(fc.record({ request, reply, asked: fc.constant([tool('a', 'Read')]) })),
    input_tokens: fc.oneof(fc.nat(3), fc.nat(200_000)),
    cache_read_tokens: fc.nat(200_000),
    compacted: fc.nat(9).map((draw) => draw === 0),
  });
  fc.assert(
    fc.property(fc.array(logged, { maxLength: 20 }), (calls) => {
      const history = new LoggedHistory();
      for (const each of calls) {
        const prompt = history.next(each);
        const blocks = wholeBlocks(prompt, each.input_tokens);
        expect(Math.abs(tokensOf(prompt.blocks) - each.input_tokens)).toBeLessThanOrEqual(0.5);
        expect(tokensOf(blocks)).toBe(each.input_tokens);
        expect(blocks.every(({ tokens }) => Number.isInteger(tokens) && tokens > 0)).toBe(true);
        expect(tokensOf(prompt.held)).toBeLessThanOrEqual(each.input_tokens + 1);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
