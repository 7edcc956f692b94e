import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { dataTables } from '@/db/catalogue';
import { pg } from '@/db/client';
import { listAudit } from '@/services/audit/list-audit';
import { exportCaptures } from '@/services/captures/export-captures';
import { getCapture } from '@/services/captures/get-capture';
import { getCosts } from '@/services/costs/get-costs';
import { whatIf } from '@/services/costs/what-if';
import { ensureTeam } from '@/services/teams/ensure-team';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { repriceCaptures, setPrice } from './change-price';
import { listPrices } from './list-prices';
import { resetPrices, updatePrices } from './update-prices';

const database = useTestDatabase();

const call = (model: string, stated = {}) => ({
  timestamp: '2026-12-30T10:00:00.000Z',
  request: { model, messages: [{ role: 'user', content: 'Hello' }] },
  response: { type: 'message', model, content: [], usage: { input_tokens: 1e5, output_tokens: 1e3, ...stated } },
});
const totalOf = async (actor) => (await getCosts(actor, {})).total;

test.each([true, false])('tiers outlast repricing, export and import (content kept: %s)', async (keep) => {
  const [from, to] = [teamActor(), teamActor()];
  await ensureTeam(from.team);
  await setKeepContent(LOCAL_ACTOR, from.team, keep);
  const [fast, committed] = [{ speed: 'fast' }, { service_tier: 'priority' }].map((stated) =>
    call('claude-opus-4-6', stated),
  );
  const ids = await storedIds(from, [fast, committed, { calls: [committed, call('claude-opus-4-6')] }]);
  const expected = { cost_usd: 3.15, unpriced: 2 };
  expect(await totalOf(from)).toMatchObject(expected);
  expect(await repriceCaptures(LOCAL_ACTOR, { model: 'claude-opus-4-6', confirm: true })).toMatchObject({
    repriced: 0,
  });
  expect(await getCapture(from, ids[1])).toMatchObject({
    billing: { service_tier: 'priority' },
    unpriced_reasons: ['No price is known for the "priority" tier of claude-opus-4-6.'],
  });

  const lines = [];
  for await (const { team: _, ...line } of exportCaptures(from)) lines.push(JSON.parse(JSON.stringify(line)));
  await storedIds(to, lines);
  expect(await totalOf(to)).toMatchObject(expected);
});

test('a capture that was stored without its tier takes it from its body when it is priced again', async () => {
  const actor = teamActor();
  const lines = [{ speed: 'fast' }, { service_tier: 'priority' }, {}].map((stated) => call('claude-opus-4-7', stated));
  const ids = await storedIds(actor, lines);
  await pg()`update captures set billed_calls = null, cost_pico = null where id = any(${ids}::uuid[])`;
  expect(await repriceCaptures(LOCAL_ACTOR, { model: 'claude-opus-4-7', confirm: true })).toMatchObject({
    repriced: 2,
  });
  expect(await Promise.all(ids.map((id) => getCapture(actor, id)))).toMatchObject([
    { cost_usd: 3.15 },
    { cost_usd: null, billing: { service_tier: 'priority' } },
    { cost_usd: 0.525 },
  ]);
});

test('a multiplier prices the tier that the list says is missing', async () => {
  const actor = teamActor();
  await storedIds(actor, [call('claude-sonnet-5', { service_tier: 'priority' })]);
  expect((await listPrices(actor)).unpriced).toEqual([
    {
      model: 'claude-sonnet-5',
      captures: 1,
      gaps: [{ model: 'claude-sonnet-5', missing: 'service_tier', name: 'priority' }],
    },
  ]);
  await setPrice(LOCAL_ACTOR, 'claude-sonnet-5', { input: 2, output: 10, multipliers: { priority: 2 } });
  expect(await totalOf(actor)).toMatchObject({ cost_usd: 0.42, unpriced: 0 });
});

test('on another model a call keeps its tier and searches, as far as that model has them', async () => {
  const actor = teamActor();
  const batch = { service_tier: 'batch', server_tool_use: { web_search_requests: 2 } };
  await storedIds(
    actor,
    [{}, { speed: 'fast' }, batch, batch].map((stated, id) => ({ id: `${id}`, ...call('claude-opus-5-5', stated) })),
  );
  expect(await whatIf(actor, { on: 'claude-opus-5-5' })).toMatchObject({
    cost_usd: 1.72,
    actual_usd: 1.72,
    uncached_usd: 1.72,
    left_out: [],
  });
  expect(await whatIf(actor, { on: 'claude-haiku-4-5' })).toMatchObject({
    cost_usd: 0.355,
    left_out: ['No price is known for the "fast" tier of claude-haiku-4-5.'],
  });
});

const tableOf = (input_mtok: number) =>
  JSON.stringify([
    {
      id: 'anthropic',
      name: 'Anthropic',
      api_pattern: 'x',
      models: [{ id: 'claude-next', match: { equals: 'claude-next' }, prices: { input_mtok, output_mtok: 0 } }],
    },
  ]);

test('an updated table prices what was unpriced, reaches other processes, and is audited and backed up', async () => {
  const actor = teamActor();
  await storedIds(actor, [call('claude-next')]);
  const server = createServer(({ url }, response) =>
    response.writeHead(url === '/gone' ? 404 : 200).end(url === '/page' ? '<html>' : tableOf(1)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  await expect(updatePrices(actor, origin)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(updatePrices(LOCAL_ACTOR, `${origin}/gone`)).rejects.toThrow('HTTP 404');
  await expect(updatePrices(LOCAL_ACTOR, `${origin}/page`)).rejects.toThrow('/page cannot be read');
  const source = `${origin}/data.json`;
  expect(await updatePrices(LOCAL_ACTOR, `${source}?token=secret`)).toEqual({
    source,
    providers: 1,
    models: 1,
    repriced: 1,
  });

  const file = join(tempFolder({ 'data.json': tableOf(2) }), 'data.json');
  expect((await runCli(['prices', 'update', file], { env: { DATABASE_URL: database.url } })).code).toBe(0);
  await storedIds(actor, [{ id: 'later', ...call('claude-next') }, call('claude-haiku-4-5')]);
  expect((await totalOf(actor)).cost_usd).toBe(0.405);
  expect((await listAudit(LOCAL_ACTOR, { action: 'price.update' })).items.map(({ target }) => target)).toEqual([
    'data.json',
    source,
  ]);
  expect((await dataTables(pg())).map(({ name }) => name)).toContain('price_tables');

  await resetPrices(LOCAL_ACTOR);
  await storedIds(actor, [{ id: 'last', ...call('claude-next') }]);
  expect(await totalOf(actor)).toMatchObject({ cost_usd: 0.405, unpriced: 1 });
});
