import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { visibleText } from '@/core/dialects/parts';
import { pg } from '@/db/client';
import { complete } from '@/demo/model/complete';
import { runBenchmark } from '@/services/running/run-benchmark';
import { inEveryTeam } from '@/testing/benchmark-workspace';
import { listedServer } from '@/testing/connectors';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { type Seen, type StandIns, startStandIns } from '@/testing/stand-ins/start-stand-ins';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { propose } from './propose';

useTestDatabase();

const FAULT = 'Answer from memory.';
const FIX = 'Look the ticket up.';

/** Model-written. As the agent it follows the skill, as the proposer it fixes that, and it judges as the demo does. */
function script({ messages, tools }: Seen) {
  if (tools.includes('propose_edits')) {
    const isFree = standIns.served.at(-1).body.tool_choice?.type === 'auto';
    if (isFree && !JSON.stringify(messages).includes('I would')) return { text: 'I would fix the skill.' };
    return { tool: 'propose_edits', input: { rationale: 'It guessed.', edits: [{ find: FAULT, replace: FIX }] } };
  }
  if (tools.length === 0) {
    const chat = messages
      .filter(({ role }) => role !== 'assistant')
      .map(({ role, parts }) => ({ role, content: visibleText(parts) }));
    return {
      text: complete({ model: 'simulated', messages: chat }, { id: '1', time: 0 }).body.choices[0].message.content,
    };
  }
  const results = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool_result'));
  if (results.length === 0) return { tool: 'read_skill', input: { name: 'tickets' } };
  if (results[0].text.includes(FAULT)) return { text: 'No idea.' };
  if (!tools.includes('get_ticket')) return { tool: 'search_tools', input: { query: 'get_ticket' } };
  return results.length === 2 ? { tool: 'get_ticket', input: { id: '7' } } : { text: 'The ticket is open.' };
}

let standIns: StandIns;
beforeEach(async () => {
  standIns = Object.assign(await startStandIns(), { script });
  Object.assign(process.env, standIns.env);
});
afterEach(() => standIns.close());

const asserts = [
  { type: 'tool_called', tool: 'search_tools', times: 1 },
  { type: 'tool_called', tool: 'get_ticket', times: 1 },
  { type: 'rubric', value: 'The reply says the ticket is open' },
];

// What the SDK knows of a model is never refused. An Azure deployment's name tells it nothing.
test.each([
  ['gpt-6.3-astra', 0],
  ['chat/gpt-5.4-mini', 0],
  ['azure/support', 0],
  ['dated/quick', 2],
  ['claude-opus-5-5', 0],
  ['claude-haiku-4-5', 0],
  ['gemini-3.8-flash', 0],
  ['bedrock/eu.anthropic.claude-fable-5-1', 0],
  ['bedrock/eu.amazon.nova-2-lite-v1:0', 0],
  ['bedrock/mistral.mistral-large-3-675b-instruct', 1],
  ['vertex/claude-sonnet-5-5', 0],
  ['vertex/gemini-3.1-pro-preview', 0],
])('%s completes a run with tools, a judge and deferred loading, and a proposal', async (model, kindsOfRefusal) => {
  const providers = {
    openai: { api: 'openai-responses' },
    chat: { base_url: `${standIns.url}/v1`, api_key_env: 'OPENAI_API_KEY' },
    dated: {
      base_url: `${standIns.url}/openai/deployments/quick?api-version=2024-10-21`,
      api_key_env: 'AZURE_OPENAI_API_KEY',
    },
  };
  const benchmark = {
    model,
    temperature: 0.2,
    max_output_tokens: 4000,
    reasoning_effort: 'low',
    max_retries: 0,
    skills: [{ path: 'tickets' }],
    connectors: ['desk'],
    prompts: Array.from({ length: 8 }, (_, index) => ({ text: `How is ticket ${index} doing?`, asserts })),
  };
  const root = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers, connectors: { desk: { ...listedServer(), load: 'deferred' } } }),
    'tickets/SKILL.md': skillText('tickets', FAULT, 'Answers questions about tickets.'),
    'benchmark.yaml': JSON.stringify({ ...benchmark, allow_writes: true }),
  });
  process.env.SKILLGAUGE_WORKSPACE = root;
  const actor = await inEveryTeam(teamActor());

  const run = await runBenchmark(actor, { file: join(root, 'benchmark.yaml') });
  expect(run, standIns.refusals.join('\n')).toMatchObject({ status: 'complete', passed: false });
  const proposal = await propose(actor, { run: run.id });
  expect(proposal, standIns.refusals.join('\n')).toMatchObject({ status: 'pending', comparison: { score_delta: 100 } });
  expect([...new Set(standIns.refusals)]).toHaveLength(kindsOfRefusal);

  const [stored] =
    await pg()`select sum(input_tokens + output_tokens)::int as tokens from captures where team = ${actor.team}`;
  expect(stored.tokens).toBe(standIns.served.length * 1000);
});
