import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { routeRequest } from '@/app/_server/api/router';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { createKey } from '@/services/access/keys';
import { removeBudget, setBudget } from '@/services/budgets/budgets';
import { getCosts } from '@/services/costs/get-costs';
import { setPrice } from '@/services/prices/change-price';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { CHAT_PATH, call, PATIENCE, untilStored, useGateway } from '@/testing/gateway';
import { storedIds } from '@/testing/stored-captures';
import { chatReply, replying, startUpstream, type Upstream } from '@/testing/upstream';
import { startGateway } from './start-gateway';

useTestDatabase();
const rig = useGateway();

const CALL_USD = 0.01;
/** As the manual states it: what the team spends in this time, and its calls that are under way. */
const MARGIN_MS = 5000;

let server: Upstream;
let isServerDown = false;

beforeAll(async () => {
  await setPrice(LOCAL_ACTOR, 'gpt-5-mini', { input: 100, output: 0 });
  server = await startUpstream();
  server.answer = async (request, response) => {
    if (isServerDown) return response.destroy();
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const { method, headers } = request;
    const answer = await routeRequest(new Request(`${server.url}${request.url}`, { method, headers, body }));
    return response.writeHead(answer.status).end(await answer.text());
  };
});
afterAll(() => server.close());

const keyFor = async (team: string, role = 'ingest') => (await createKey(LOCAL_ACTOR, { team, role })).key;
const stopAt = (monthly_usd: number) => setBudget(LOCAL_ACTOR, { team: rig.team, monthly_usd, stop: true });
const spend = (cost_usd: number) => storedIds(LOCAL_ACTOR, [chatRecord({ team: rig.team, cost_usd })]);
const totalOf = async (team: string) => (await getCosts(LOCAL_ACTOR, { team })).total;
const statusAt = async (port: number, team?: string) =>
  (await call(port, CHAT_PATH, { headers: team ? { 'x-skillgauge-team': team } : {} })).status;
const eventually = (port: number) => expect.poll(() => statusAt(port, rig.team), { ...PATIENCE, interval: 100 });

async function startLaptop(key: string) {
  const gateway = await startGateway({ host: '127.0.0.1', port: 0, server: { server: server.url, key }, report() {} });
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= gateway.close());
  onTestFinished(close);
  return { port: gateway.port, close };
}

async function stopTeam() {
  await spend(5);
  await stopAt(5);
  await eventually(rig.gateway.port).toBe(400);
  rig.upstream.requests = [];
}

/** Calls without a break, each of the callers one at a time, until it is refused or told to end. */
async function load(ports: number[], team: string, callers: number, hasEnded = () => false) {
  const passed: { began: number; ended: number }[] = [];
  const refusals: unknown[] = [];
  async function keepCalling(port: number) {
    while (!hasEnded()) {
      const began = performance.now();
      const status = await statusAt(port, team);
      if (status !== 200) return refusals.push(status);
      passed.push({ began, ended: performance.now() });
    }
  }
  await Promise.all(ports.flatMap((port) => Array.from({ length: callers }, () => keepCalling(port))));
  return { passed, refusals };
}

function answerAfter(ms: number) {
  rig.upstream.answer = (request, response) => delay(ms).then(() => replying(chatReply())(request, response));
}

it('refuses in a way that each official SDK shows and does not retry, and captures nothing of it', async () => {
  await stopTeam();
  const before = await rig.settled();
  const sent = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => sent.mockRestore());
  const base = `http://127.0.0.1:${rig.gateway.port}`;
  const options = { apiKey: 'dummy', defaultHeaders: rig.labelled() };
  const openai = new OpenAI({ ...options, baseURL: `${base}/v1` });
  const anthropic = new Anthropic({ ...options, baseURL: `${base}/anthropic` });
  const httpOptions = { baseUrl: `${base}/gemini`, headers: rig.labelled(), retryOptions: { attempts: 3 } };
  const { models } = new GoogleGenAI({ apiKey: 'dummy', httpOptions });
  // The long message is still on its way when the gateway has decided.
  const messages = [{ role: 'user' as const, content: 'Hello '.repeat(500_000) }];
  const calls = [
    [400, () => openai.chat.completions.create({ model: 'gpt-5-mini', messages })],
    [400, () => openai.responses.create({ model: 'gpt-5-mini', input: 'Hello', stream: true })],
    [400, () => openai.images.generate({ prompt: 'A lighthouse' })],
    [402, () => anthropic.messages.create({ model: 'claude-haiku-4-5', max_tokens: 9, messages, stream: true })],
    [402, () => anthropic.messages.batches.create({ requests: [] })],
    [402, () => models.generateContentStream({ model: 'gemini-2.5-flash', contents: 'Hello' })],
  ] as const;
  const message = expect.stringContaining(`The team '${rig.team}' has spent its monthly budget of $5.00`);
  for (const [status, make] of calls) await expect(make()).rejects.toMatchObject({ status, message });
  expect(sent.mock.calls.filter(([url]) => String(url).startsWith(base))).toHaveLength(calls.length);

  const bedrock = await rig.call('/bedrock/model/amazon.nova-lite-v1:0/converse-stream');
  expect([bedrock.status, JSON.parse(bedrock.text)]).toEqual([402, { message }]);
  expect(rig.upstream.requests).toEqual([]);
  expect(await rig.settled()).toEqual(before);
});

it('passes what costs nothing, and goes by the team that a call would be stored under', async () => {
  await stopTeam();
  const free = [
    'GET /v1/models',
    'GET /v1/responses/resp_1',
    'POST /v1/responses/resp_1/cancel',
    'POST /v1/responses/input_tokens',
    'POST /anthropic/v1/messages/count_tokens?beta=true',
    'POST /anthropic/v1/messages/batches/batch_1/cancel',
    'POST /gemini/v1beta/models/gemini-2.5-flash:countTokens',
  ];
  for (const line of free) {
    const [method, path] = line.split(' ');
    expect([line, (await rig.call(path, { method })).status]).toEqual([line, 200]);
  }
  const { port } = rig.gateway;
  expect([await statusAt(port, rig.team.toUpperCase()), await statusAt(port, 'other'), await statusAt(port)]).toEqual([
    400, 200, 200,
  ]);
  const headers = { 'x-skillgauge-key': await keyFor(rig.team), 'x-skillgauge-team': 'other' };
  expect((await rig.call(CHAT_PATH, { headers })).status).toBe(400);
});

it('lifts when the budget is raised, removed or only alerts', async () => {
  await stopTeam();
  const lifts = [
    () => stopAt(50),
    () => removeBudget(LOCAL_ACTOR, rig.team),
    () => setBudget(LOCAL_ACTOR, { team: rig.team, monthly_usd: 5 }),
  ];
  for (const lift of lifts) {
    await stopAt(5);
    await eventually(rig.gateway.port).toBe(400);
    await lift();
    await eventually(rig.gateway.port).toBe(200);
  }
});

it('holds from the first call of `proxy --server`, and through an outage and a restart, until the month turns', async () => {
  await stopTeam();
  const key = await keyFor(rig.team);
  const first = await startLaptop(key);
  // This key cannot name another team, so its calls are the stopped team's whatever their label.
  expect([await statusAt(first.port), await statusAt(first.port, 'other')]).toEqual([400, 400]);

  isServerDown = true;
  onTestFinished(() => {
    isServerDown = false;
    vi.useRealTimers();
  });
  await first.close();
  const { port } = await startLaptop(key);
  expect(await statusAt(port)).toBe(400);
  const now = new Date();
  const turn = Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1);
  vi.useFakeTimers({ toFake: ['Date'], now: turn - 1 });
  expect(await statusAt(port)).toBe(400);
  vi.setSystemTime(turn);
  expect(await statusAt(port)).toBe(200);
});

it('under load through two gateways, spend passes the budget by no more than the margin, and another team is untouched', async () => {
  const [budgetCalls, callers] = [300, 8];
  await stopAt(budgetCalls * CALL_USD);
  const ports = [rig.gateway.port, (await startLaptop(await keyFor('default', 'admin'))).port];
  answerAfter(50);
  let isStopped = false;
  const otherLoad = load(ports, 'neighbour', 4, () => isStopped);
  const { passed, refusals } = await load(ports, rig.team, callers);
  isStopped = true;
  const other = await otherLoad;
  expect(await Promise.all(ports.map((port) => statusAt(port, 'neighbour')))).toEqual([200, 200]);
  await Promise.all(ports.map(untilStored));

  expect(refusals).toEqual(Array(2 * callers).fill(400));
  expect(passed.length).toBeGreaterThanOrEqual(budgetCalls);
  const spentAt = passed[budgetCalls - 1].ended;
  const withinMargin = passed.filter(({ began }) => began < spentAt + MARGIN_MS);
  expect((await totalOf(rig.team)).cost_usd).toBeCloseTo(withinMargin.length * CALL_USD, 6);
  expect(other.refusals).toEqual([]);
  expect((await totalOf('neighbour')).captures).toBe(other.passed.length + 2);
});

it('keeps to the margin while storing is behind, by letting that team alone wait for it', async () => {
  await stopAt(5 * CALL_USD);
  await delay(1500);
  answerAfter(50);
  const blocker = await pg().reserve();
  await blocker`begin`;
  await blocker`lock table cost_rollups in share mode`;
  const { port } = rig.gateway;
  const loading = load([port], rig.team, 2);
  const asked = () => rig.upstream.requests.length;
  try {
    await delay(MARGIN_MS - 1500);
    const before = asked();
    await delay(500);
    expect(await statusAt(port, 'bystander')).toBe(200);
    expect(asked()).toBe(before + 1);
  } finally {
    await blocker`rollback`;
    blocker.release();
  }
  const sent = asked();
  expect((await loading).refusals).toEqual([400, 400]);
  expect(asked()).toBe(sent);
});
