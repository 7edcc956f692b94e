import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { followsSkill, questions, SKILLS, useBenchmarkWorkspace } from '@/testing/benchmark-workspace';
import { type MockProvider, SILENCE, startMockProvider } from '@/testing/mock-provider';
import { runCli } from '@/testing/run-cli';
import { type RunningServer, startServe } from '@/testing/start-serve';
import { tempFolder } from '@/testing/temp-folder';

const PATIENTLY = { timeout: 60_000, interval: 250 };
const SLOW = { timeout: 180_000 };

let server: RunningServer;
let provider: MockProvider;
let key: string;

beforeAll(async () => {
  provider = await startMockProvider();
  const cwd = tempFolder({ 'shop.yaml': JSON.stringify({ model: 'gpt-5-mini', prompts: questions(2) }) });
  server = await startServe({ cwd, env: { OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: 'dummy' } });
  key = await server.createKey('shop');
}, 120_000);
afterAll(() => Promise.all([server?.stop(), provider.close()]));

async function call(path: string, body?: unknown, token = key) {
  const request = { method: body === undefined ? 'GET' : 'POST', body: JSON.stringify(body) };
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    ...request,
    headers: { authorization: `Bearer ${token}` },
  });
  return { http: response.status, ...(await response.json()) };
}

describe('the runs API', SLOW, () => {
  it("has a worker run a benchmark for the key's team alone", async () => {
    const { id } = await call('runs', { benchmark: 'shop.yaml' });
    await expect
      .poll(() => call(`runs/${id}`), PATIENTLY)
      .toMatchObject({ status: 'complete', passed: true, team: 'shop', total_tokens: 2000 });
    expect((await call(`runs/${id}`, undefined, await server.createKey('other'))).http).toBe(404);
    expect((await call('runs', { benchmark: 'shop.yaml' }, await server.createKey('shop', 'viewer'))).http).toBe(403);
  });

  it('cancels a run in mid-call', async () => {
    provider.script = () => SILENCE;
    const { id } = await call('runs', { benchmark: 'shop.yaml' });
    await expect.poll(() => call(`runs/${id}`), PATIENTLY).toMatchObject({ status: 'running' });
    await call(`runs/${id}/cancel`, {});
    await expect.poll(() => call(`runs/${id}`), PATIENTLY).toMatchObject({ status: 'cancelled' });
  });

  it("stores with a run that the worker's variables did not suffice", async () => {
    writeFileSync(
      join(server.workspace, 'keyless.yaml'),
      JSON.stringify({ model: 'claude-haiku-4-5', prompts: questions(1) }),
    );
    const { id } = await call('runs', { benchmark: 'keyless.yaml' });
    await expect
      .poll(() => call(`runs/${id}`), PATIENTLY)
      .toMatchObject({ status: 'incomplete', stop_message: expect.stringContaining('ANTHROPIC_API_KEY') });
  });

  it.each([{}, [], { benchmark: '../shop.yaml' }, { benchmark: 'shop.yaml', connectors: [] }])(
    'refuses %j',
    async (body) => {
      expect(await call('runs', body)).toMatchObject({ http: 400, error: { code: 'invalid' } });
    },
  );
});

describe('run --server', SLOW, () => {
  const ws = useBenchmarkWorkspace();
  const send = (token: string, home: string, ...args: string[]) =>
    runCli(['run', 'benchmark.yaml', '--server', server.url, '--name', 'ci', '--json', ...args], {
      home,
      cwd: ws.folder,
      env: { SKILLGAUGE_KEY: token },
    });

  it('shows runs from machines without history as one history, with skill versions matched by content', async () => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(2) });
    const token = await server.createKey('ci');
    for (const body of ['Be brief.', 'Botch Question 2.']) {
      ws.writeSkill(body);
      expect((await send(token, tempFolder())).json().skills).toMatchObject([{ version: 1 }]);
    }

    const [second, first] = (await call('runs', undefined, token)).items;
    expect(first).toMatchObject({
      name: 'ci',
      origin: 'sent',
      status: 'complete',
      score: 100,
      cost_usd: 0.04,
      skills: [{ version: 1 }],
    });
    expect(second).toMatchObject({
      score: 50,
      baseline_id: first.id,
      verdict: 'inconclusive',
      skills: [{ version: 2 }],
    });
    expect((await call(`captures?run=${second.id}`, undefined, token)).items).toHaveLength(2);
    expect((await server.cli(['run', '--resume', second.id])).stderr).toContain('results only');
  });

  it('brings along the baseline and the fresh trials, so that the server reaches the same verdict', async () => {
    ws.provider.script = followsSkill;
    ws.write({ skills: SKILLS, prompts: questions(4) });
    ws.commit();
    ws.writeSkill('Botch Question 2.');
    const token = await server.createKey('gate');
    expect((await send(token, tempFolder(), '--against', 'main')).code).toBe(1);

    expect((await call('runs', undefined, token)).items).toMatchObject([
      { verdict: 'regressed', trials: 4, replayed_calls: 4, cost_usd: 0.08, spent_usd: 0.04 },
    ]);
    expect((await call('costs', undefined, token)).total.cost_usd).toBeCloseTo(ws.provider.asked.length / 100, 10);
  });

  it('spends nothing when the key is refused', async () => {
    ws.write({ prompts: questions(1) });
    const { code, stderr } = await send(await server.createKey('ci', 'viewer'), tempFolder());
    expect([code, stderr, ws.provider.asked]).toEqual([2, expect.stringContaining('403'), []]);
  });
});
