import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { executeLoop } from '@/services/loops/execute-loop';
import { getLoop } from '@/services/loops/get-loop';
import { openLoop } from '@/services/loops/open-loop';
import { useTestDatabase } from '@/testing/database';
import { calling } from '@/testing/scripted-reply';
import { tempFolder } from '@/testing/temp-folder';
import { agentThat, openTiny } from '@/testing/tiny-benchmark';
import { startUpstream, type Upstream } from '@/testing/upstream';
import { edits, useWorkshop } from '@/testing/workshop';
import { createProposal } from './create-proposal';
import { getProposal } from './get-proposal';
import { prepareProposal } from './prepare-proposal';
import { propose } from './propose';
import { retestProposal } from './revise-proposal';

useTestDatabase();
const workshop = useWorkshop();

/** An API that gives greetings. `fault` says how it answers a request in place of that, if it does. */
let api: Upstream;
let fault: (path: string) => number | 'reset' | 'empty' | null;
beforeAll(async () => {
  api = await startUpstream();
  process.env.GREETINGS_URL = api.url;
  api.answer = (request, response) => {
    const path = request.url ?? '';
    const wrong = fault(path);
    if (wrong === 'reset') return void request.socket.destroy();
    if (wrong === 'empty') return void response.end('Back soon');
    response.statusCode = wrong ?? (path.startsWith('/broken') ? 500 : path.startsWith('/old/French') ? 404 : 200);
    response.end(response.statusCode === 200 ? 'A greeting' : 'Sorry');
  };
});
afterAll(() => api.close());

const FIX = edits(['', 'Call /new.']);

/** The skill calls /old, which has no French. With `idle`, it calls nothing until it is told to. */
function openGreeter({ idle = false } = {}) {
  fault = () => null;
  const prompts = ['French', 'German'].flatMap((language) =>
    ['train', 'train', 'validation', 'test'].map((split, index) => ({
      text: `Welcome ${split} guest${index} in ${language}`,
      split,
      asserts: [{ type: 'response_contains', value: 'greeting' }],
    })),
  );
  const place = openTiny(workshop, { prompts, skills: [{ path: './greeter/SKILL.md', env: ['GREETINGS_URL'] }] });
  workshop.agent = agentThat((skill, prompt, [result]) => {
    const [, split, guest, , language] = prompt.split(' ');
    const path = /Call (\/\w+)/.exec(skill)?.[1] ?? (idle ? null : '/old');
    const url = `\${GREETINGS_URL}${path}/${language}/${split}/${guest}`;
    return result ?? (path ? calling('http_request', { url }) : 'Hello');
  });
  workshop.proposer = () => FIX;
  async function loop() {
    const { id } = await openLoop(place.actor, join(place.root, 'benchmark.yaml'), {});
    await executeLoop(place.actor, id);
    return getLoop(place.actor, id);
  }
  return { ...place, loop };
}

const OUTAGE = { status: 'failed', reason: expect.stringContaining('seems to be down'), effect: null };
const WON = { status: 'pending', held_out: true, effect: { baseline: { score: 50 }, candidate: { score: 100 } } };

test.each([503, 401, 'reset', 'empty'] as const)(
  'an API that answers %s does not count against a fix, which is tested later without the proposer',
  async (wrong) => {
    const { actor, run } = openGreeter();
    const before = await run();
    fault = () => wrong;
    const proposal = await propose(actor, { run: before.id });
    expect(proposal).toMatchObject(OUTAGE);

    fault = () => null;
    const { id } = await retestProposal(actor, proposal.id);
    await prepareProposal(actor, id);
    expect(await getProposal(actor, id)).toMatchObject(WON);
    expect(workshop.proposer_requests).toHaveLength(1);
    await propose(actor, { run: before.id });
    expect(JSON.stringify(workshop.proposer_requests[1])).not.toContain('Call /new');
  },
);

test('an outage shows even if the current version never calls the API', async () => {
  const { actor, run } = openGreeter({ idle: true });
  const before = await run();
  fault = () => 'reset';
  expect(await propose(actor, { run: before.id })).toMatchObject(OUTAGE);
});

test.each(['validating', 'testing'])('an outage that starts while %s is no regression', async (from) => {
  const { actor, run } = openGreeter();
  const { id } = await createProposal(actor, { run: (await run()).id });
  await prepareProposal(actor, id, {
    onStage(stage) {
      if (stage === from) fault = () => 503;
    },
  });
  expect(await getProposal(actor, id)).toMatchObject(OUTAGE);
});

test.each([1, 4])('an outage that ends after %i calls costs the fix nothing', async (length) => {
  const { actor, run } = openGreeter();
  const before = await run();
  let calls = 0;
  fault = () => (calls++ < length ? 503 : null);
  expect(await propose(actor, { run: before.id })).toMatchObject(WON);
});

test('an edit that makes the API fail is still discarded', async () => {
  const { actor, run } = openGreeter();
  workshop.proposer = () => edits(['', 'Call /broken.']);
  expect(await propose(actor, { run: (await run()).id })).toMatchObject({ status: 'discarded' });
});

test('a skill that makes the API fail at every call can still be fixed', async () => {
  const { actor, run } = openGreeter();
  fault = (path) => (path.startsWith('/old') ? 500 : null);
  expect(await propose(actor, { run: (await run()).id })).toMatchObject({ status: 'pending' });
});

test('a loop goes on past a wrong edit for a skill that makes the API fail at every call', async () => {
  const { loop } = openGreeter();
  fault = (path) => (path.startsWith('/old') ? 500 : null);
  workshop.proposer = () => (workshop.proposer_requests.length === 1 ? edits(['', 'Call /broken.']) : FIX);
  expect(await loop()).toMatchObject({
    stop_reason: 'target',
    history: [{ status: 'discarded', reason: expect.stringContaining('HTTP 500') }, { status: 'kept' }],
    proposal: { status: 'pending' },
  });
  expect(JSON.stringify(workshop.proposer_requests[1])).toContain('Call /broken');
});

test('an API that answers every edit with 500 is no plateau, and the fix wins once it is back', async () => {
  const { loop } = openGreeter();
  fault = () => 500;
  expect(await loop()).toMatchObject({ status: 'failed', message: OUTAGE.reason });
  fault = () => null;
  expect(await loop()).toMatchObject({ stop_reason: 'target', proposal: WON });
});

/** An MCP server that goes by the word in the file that it is given. */
const CONNECTOR = `
const state = () => require('fs').readFileSync(process.argv[1], 'utf8');
if (state() === 'does not start') process.exit(1);
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call' && state() === 'crashes') process.exit(1);
  const isError = state() !== 'up';
  const text = isError ? 'The back end is away' : params?.arguments?.fixed ? 'Bonjour. Cheers.' : 'Cheers.';
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'g', version: '1' } },
    'tools/list': { tools: [{ name: 'greet', inputSchema: { type: 'object' } }] },
    'tools/call': { isError, content: [{ type: 'text', text }] },
  }[method];
  if (result) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

test.each(['does not start', 'crashes', 'fails every call'])('a connector that %s is an outage too', async (state) => {
  const file = join(tempFolder({ state: 'up' }), 'state');
  const connectors = [{ greetings: { command: process.execPath, args: ['-e', CONNECTOR, file] } }];
  const { actor, run } = openTiny(workshop, { connectors });
  workshop.agent = agentThat(
    (skill, _, [result]) => result ?? calling('greet', { fixed: skill.includes('asked for') }),
  );
  const before = await run();
  writeFileSync(file, state);
  const proposal = await propose(actor, { run: before.id });
  expect(proposal).toMatchObject({ status: 'failed', reason: expect.stringMatching(/be down|not be opened/) });
  expect(proposal.diff).toContain('asked for');
});

test('the end of an outage is not the gain of a useless edit', async () => {
  const { actor, run } = openGreeter();
  fault = (path) => (path.includes('German') ? 503 : null);
  const during = await run();
  fault = () => null;
  workshop.proposer = () => edits(['', 'Smile.']);
  expect(await propose(actor, { run: during.id })).toMatchObject({
    status: 'discarded',
    effect: { stage: 'screening' },
  });
});

test.each([
  ['its first run', () => true],
  ['a round', () => workshop.proposer_requests.length > 0],
  ['its final test', (path: string) => /^\/new.*\/test\//.test(path)],
])('a loop stops at an outage in %s, and goes on after it', async (_, begins) => {
  const { loop } = openGreeter();
  let down = false;
  fault = (path) => {
    down ||= begins(path);
    return down ? 503 : null;
  };
  const stopped = await loop();
  expect(stopped).toMatchObject({ status: 'failed', message: OUTAGE.reason, proposal: null });
  expect(stopped.history.filter(({ status }) => status === 'discarded')).toEqual([]);
  expect((await loop()).status).toBe('failed');

  fault = () => null;
  expect(await loop()).toMatchObject({ id: stopped.id, stop_reason: 'target', start: { score: 50 }, proposal: WON });
  expect(workshop.proposer_requests).toHaveLength(1);
});
