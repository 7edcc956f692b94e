import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { RunStop } from '@/core/runs/run-stop';
import { pg } from '@/db/client';
import { runBenchmark } from '@/services/running/run-benchmark';
import { inEveryTeam } from '@/testing/benchmark-workspace';
import { useTestDatabase } from '@/testing/database';
import { skillText } from '@/testing/git-repository';
import { type Seen, type StandIns, startStandIns } from '@/testing/stand-ins/start-stand-ins';
import { teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { createProposal } from './create-proposal';
import { getProposal } from './get-proposal';
import { prepareProposal } from './prepare-proposal';

useTestDatabase();

const FILLER = 'Tickets are handled in order.\n'.repeat(700);

/** Model-written. As the proposer it searches, reads, hesitates and then edits a line that it can only know by reading. */
function script({ messages, tools }: Seen) {
  const results = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'tool_result'));
  if (!tools.includes('propose_edits')) {
    if (results.length === 0) return { tool: 'read_skill', input: { name: 'tickets', file: 'states.md' } };
    return { text: /State: (\w+)/.exec(results[0].text)[1] };
  }
  if (results.length === 0) return { tool: 'search', input: { terms: ['State:'], source: 'states.md' } };
  const offset = Number(/from offset (\d+)/.exec(results[0].text)[1]);
  if (results.length === 1) return { tool: 'read', input: { source: 'states.md', offset, length: 400 } };
  if (!JSON.stringify(messages).includes('I see it')) return { text: 'I see it.' };
  const edits = [{ file: 'states.md', find: /State: \w+/.exec(results[1].text)[0], replace: 'State: open' }];
  return { tool: 'propose_edits', input: { rationale: 'A typo.', edits } };
}

let standIns: StandIns;
beforeEach(async () => {
  standIns = Object.assign(await startStandIns(), { script });
  Object.assign(process.env, standIns.env);
});
afterEach(() => standIns.close());

test.each([
  'gpt-6.3-astra',
  'chat/gpt-5.4-mini',
  'claude-opus-5-5',
  'claude-haiku-4-5',
  'gemini-3.8-flash',
  'bedrock/eu.amazon.nova-2-lite-v1:0',
])('%s reads before it answers, and after a crash pays only for the call that was lost', async (model) => {
  const providers = {
    openai: { api: 'openai-responses' },
    chat: { base_url: `${standIns.url}/v1`, api_key_env: 'OPENAI_API_KEY' },
  };
  const prompts = [{ text: 'How is my ticket?', asserts: [{ type: 'response_contains', value: 'open' }] }];
  const root = tempFolder({
    'skillgauge.yaml': JSON.stringify({ providers }),
    'tickets/SKILL.md': skillText('tickets', 'See states.md.'),
    'tickets/states.md': `${FILLER}State: opne\n${FILLER}`,
    'benchmark.yaml': JSON.stringify({ model, max_retries: 0, skills: [{ path: 'tickets' }], prompts }),
  });
  process.env.SKILLGAUGE_WORKSPACE = root;
  const actor = await inEveryTeam(teamActor());
  const run = await runBenchmark(actor, { file: join(root, 'benchmark.yaml') });
  const { id } = await createProposal(actor, { run: run.id });
  const asked = () => standIns.served.filter(({ text }) => text.includes('propose_edits'));

  // The process ends while the fourth call is under way, so all that it knew of the first three is gone.
  const ending = new AbortController();
  standIns.script = (seen) => {
    if (asked().length === 4) ending.abort(new RunStop('interrupted', 'The worker is stopping.'));
    return script(seen);
  };
  await prepareProposal(actor, id, { signal: ending.signal });
  expect((await getProposal(actor, id)).status).toBe('preparing');
  standIns.script = script;
  await prepareProposal(actor, id);

  expect(await getProposal(actor, id), standIns.refusals.join('\n')).toMatchObject({
    status: 'pending',
    files: ['states.md'],
  });
  expect(standIns.refusals).toEqual([]);
  expect(asked()).toHaveLength(5);
  expect(asked()[4].body).toEqual(asked()[3].body);
  if (model.startsWith('claude'))
    expect(asked().map(({ body }) => JSON.stringify(body.messages.at(-1)).includes('cache_control'))).not.toContain(
      false,
    );
  expect(await pg()`select from captures where team = ${actor.team} and session like '%/proposer'`).toHaveLength(4);
});
