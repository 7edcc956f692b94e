import { afterEach, beforeEach, expect, it } from 'vitest';
import { setLogSink } from '@/adapters/log';
import { toolTokens } from '@/core/dialects/estimate-tokens';
import { runAgent } from '@/core/runs/agent-loop';
import { deferTools, SEARCH_TOOL } from '@/core/tools/defer-tools';
import { openModel } from '@/services/runs/open-model';
import { type StandIns, startStandIns } from '@/testing/stand-ins/start-stand-ins';
import { tempFolder } from '@/testing/temp-folder';
import { chatReply, replying, startUpstream } from '@/testing/upstream';

const OPTIONS = { timeout_seconds: 30, max_retries: 0 };
const HELLO = { system: 'Be brief.', turns: [{ role: 'user' as const, text: 'Hello' }], tools: [] };

// Keywords that MCP servers use, and that Gemini's `parameters` refuses.
const input_schema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { link: { type: 'string', format: 'uri' }, tags: { type: 'array' }, days: { exclusiveMinimum: 0 } },
  additionalProperties: true,
};
const weather = { name: 'weather', description: 'The weather', input_schema, connector: 'sky' };

let standIns: StandIns;
let notices: string[];
const bodies = () => standIns.served.map(({ body }) => body);

function provide(providers: object) {
  process.env.SKILLGAUGE_WORKSPACE = tempFolder({ 'skillgauge.yaml': JSON.stringify({ providers }) });
}

beforeEach(async () => {
  standIns = await startStandIns();
  Object.assign(process.env, standIns.env);
  provide({});
  notices = [];
  setLogSink((_, message) => notices.push(message));
});
afterEach(() => standIns.close());

it.each([
  ['claude-fable-5-2', { temperature: 0 }, 0, 'does not take "temperature: 0", so it is left out.'],
  ['claude-opus-5-5', { reasoning_effort: 'none' }, 0, 'does not take "reasoning_effort: none"'],
  ['claude-sonnet-5-5', { reasoning_effort: 'none' }, 0, 'so between_tools is sent.'],
  ['claude-haiku-4-5', { max_output_tokens: 100_000 }, 0, 'so 64000 is sent.'],
  ['gpt-6-luna', { temperature: 1 }, 0, 'does not take "temperature: 1"'],
  ['azure/support', { temperature: 0.5 }, 1, 'refuses "temperature: 0.5", so it is left out.'],
  ['azure/older', { reasoning_effort: 'high' }, 2, 'refuses "reasoning_effort: high"'],
  ['gemini-3.1-pro-preview', { reasoning_effort: 'minimal' }, 1, 'Thinking level minimal is not supported'],
])('%s answers with %j, after %i refusals and with one notice', async (name, setting, refusals, notice) => {
  const model = openModel(name, OPTIONS);
  for (const _ of [1, 2, 3]) expect((await model.call({ ...HELLO, ...setting })).failure).toBeNull();
  expect(standIns.refusals).toHaveLength(refusals);
  expect(notices).toEqual([expect.stringContaining(notice)]);
});

it.each([
  ['gpt-6-luna', { reasoning_effort: 'high' }],
  ['azure/support', { reasoning: { effort: 'high' } }],
  ['claude-sonnet-5-5', { thinking: { type: 'adaptive' }, output_config: { effort: 'high' }, max_tokens: 32_000 }],
  ['claude-haiku-4-5', { thinking: { type: 'enabled', budget_tokens: 16_384 }, max_tokens: 48_384 }],
  ['gemini-3.8-flash', { generationConfig: { thinkingConfig: { thinkingLevel: 'high' } } }],
  ['gemini-2.5-flash', { generationConfig: { thinkingConfig: { thinkingBudget: 16_384 } } }],
])('asks %s for a high effort in its own terms', async (name, sent) => {
  await openModel(name, OPTIONS).call({ ...HELLO, reasoning_effort: 'high' });
  expect(bodies()).toMatchObject([sent]);
  expect([standIns.refusals, notices]).toEqual([[], []]);
});

it('keeps a setting that an error merely mentions', async ({ onTestFinished }) => {
  const upstream = await startUpstream();
  onTestFinished(upstream.close);
  provide({ local: { base_url: upstream.url } });
  const model = openModel('local/m', OPTIONS);
  upstream.answer = replying('{"error":"Invalid schema for the property temperature"}', {}, 400);
  expect((await model.call({ ...HELLO, temperature: 0 })).failure?.message).toContain('Invalid schema');
  upstream.answer = replying(chatReply());
  expect((await model.call({ ...HELLO, temperature: 0 })).record.request).toMatchObject({ body: { temperature: 0 } });
  expect(notices).toEqual([]);
});

it('moves to Responses when a server asks for that, unless the settings name the API', async () => {
  const call = { ...HELLO, tools: [weather], reasoning_effort: 'low' as const };
  expect((await openModel('gpt-5.6-terra', OPTIONS).call(call)).record).toMatchObject({
    dialect: 'openai-responses',
    request: { body: { reasoning: { effort: 'low' } } },
  });
  expect(notices).toEqual([expect.stringContaining('api: openai-responses')]);
  provide({ openai: { api: 'openai-chat' } });
  expect((await openModel('gpt-5.6-terra', OPTIONS).call(call)).failure?.message).toContain('use /v1/responses');
});

it('moves to Chat Completions for a deployment that Azure does not serve by Responses', async () => {
  const model = openModel('azure/deepseek', OPTIONS);
  for (const _ of [1, 2]) expect((await model.call(HELLO)).record.dialect).toBe('openai-chat');
  expect(standIns.refusals).toHaveLength(1);
  expect(notices).toEqual([expect.stringContaining('api: openai-chat')]);
});

const quota = (quotaId: string) => ({ error: { message: 'Quota', details: [{ violations: [{ quotaId }] }] } });

it.each([
  [429, quota('GenerateRequestsPerDayPerProjectPerModel-FreeTier'), {}, 'fatal', 1],
  [429, quota('GenerateRequestsPerMinutePerProjectPerModel'), { 'retry-after': '0' }, 'unserved', 4],
  [400, { error: { message: 'User location is not supported for the API use.' } }, {}, 'fatal', 1],
  [200, { promptFeedback: { blockReason: 'SAFETY' } }, {}, 'filtered', 1],
  [500, { error: { message: 'No' } }, { 'x-should-retry': 'false' }, 'unserved', 1],
])('after a %i with %j and %j, is %s in %i attempts', async (status, body, headers, kind, attempts) => {
  const upstream = await startUpstream();
  upstream.answer = replying(JSON.stringify(body), headers, status);
  provide({ gemini: { base_url: upstream.url } });
  const { failure } = await openModel('gemini-3.8-flash', { ...OPTIONS, max_retries: 1 }).call(HELLO);
  await upstream.close();
  expect([failure?.kind, upstream.requests.length]).toEqual([kind, attempts]);
});

it('gives the result of a call that had no id a blank one on Chat Completions', async () => {
  const answers = [{ id: null, name: 'weather', text: 'Rain', is_error: false }];
  await openModel('gpt-4.1', OPTIONS).call({ ...HELLO, turns: [...HELLO.turns, { role: 'tool', answers }] });
  expect(bodies()[0].messages.at(-1)).toEqual({ role: 'tool', tool_call_id: '', content: 'Rain' });
});

it('gives Gemini a schema whole', async () => {
  expect((await openModel('gemini-3.8-flash', OPTIONS).call({ ...HELLO, tools: [weather] })).failure).toBeNull();
  expect(bodies()[0].tools[0].functionDeclarations[0].parametersJsonSchema).toEqual(input_schema);
});

async function searchAndCall(declares: boolean) {
  const source = {
    tools: [SEARCH_TOOL, weather],
    call: async () => ({ result: 'Rain', error: null }),
    isReadOnly: () => true,
  };
  const tools = Object.assign(deferTools(source, new Set(['sky'])), declares ? {} : { deferred: [] });
  const moves = [
    { tool: 'search_tools', input: { query: 'weather' } },
    { tool: 'weather', input: {} },
    { text: 'Rain.' },
  ];
  const seen: string[][] = [];
  standIns.script = ({ tools }) => moves[seen.push(tools) - 1];
  const task = { system: 'Be brief.', messages: ['Weather?'], max_iterations: 3 };
  return { seen, ...(await runAgent(task, openModel('claude-fable-5-1', OPTIONS), tools)) };
}

it('loads a deferred tool for Claude by reference, and caches the conversation', async () => {
  const { seen, ending, answers } = await searchAndCall(true);
  expect(ending).toEqual({ kind: 'answered' });
  expect(seen.slice(0, 2)).toEqual([['search_tools'], ['search_tools', 'weather']]);
  expect(bodies().map(({ messages }) => messages.at(-1).content[0].cache_control)).toEqual(
    Array(3).fill({ type: 'ephemeral' }),
  );
  expect(answers[2].exchange.usage?.cache_read_tokens).toBe(800);
  expect(answers.map(({ exchange }) => toolTokens(exchange.request.tools[1]) > 0)).toEqual([false, true, true]);
});

it('is refused by Claude if the list of tools grows instead', async () => {
  expect((await searchAndCall(false)).ending).toMatchObject({
    message: expect.stringContaining('Invalid `signature`'),
  });
});

it('pays for no cache write of a prompt that is sent once', async () => {
  await openModel('claude-haiku-5-5', OPTIONS).call(HELLO);
  expect(bodies()[0].system[0].cache_control).toBeDefined();
  expect(JSON.stringify(bodies()[0].messages)).not.toContain('cache_control');
});
