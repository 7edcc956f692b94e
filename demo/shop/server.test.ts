import { afterAll, beforeAll, expect, test } from 'vitest';
import { SLOW_CARRIER, shipments } from './data';
import { SAMPLE_API_KEY, type SampleApi, startSampleApi } from './server';

let shop: SampleApi;
beforeAll(async () => {
  shop = await startSampleApi();
});
afterAll(() => shop.close());

async function send(path: string, init: RequestInit = {}) {
  const response = await fetch(shop.url + path, { headers: { 'x-api-key': SAMPLE_API_KEY }, ...init });
  return { status: response.status, body: await response.json() };
}

test('needs the key, and only reads', async () => {
  expect((await send('/products', { headers: {} })).body.error.message).toContain('X-Api-Key');
  expect((await send('/products', { headers: { 'x-api-key': 'other' } })).status).toBe(401);
  expect((await send('/products', { method: 'DELETE' })).status).toBe(405);
});

test.each([
  ['/goods', 404, '/products/{sku}'],
  ['/products?kind=tents', 400, 'category, fields, cursor'],
  ['/products?category=boats', 400, 'tents, packs'],
  ['/products/SKU-1001?fields=price', 400, 'price_eur'],
  ['/products/SKU-9', 404, 'sku SKU-9'],
  ['/products?cursor=2', 400, 'next_cursor'],
  ['/reports?query=constructor&month=2026-01', 400, 'revenue_by_month'],
])('%s is refused with a way forward', async (path, status, hint) => {
  expect(await send(path)).toMatchObject({ status, body: { error: { message: expect.stringContaining(hint) } } });
});

test('pages cover a list exactly once, with the fields asked for', async () => {
  const items = [];
  let page = await send('/products?fields=sku');
  for (; page.body.next_cursor; page = await send(`/products?fields=sku&cursor=${page.body.next_cursor}`)) {
    items.push(...page.body.items);
  }
  expect([...items, ...page.body.items]).toEqual(
    Array.from({ length: page.body.total }, (_, index) => ({ sku: `SKU-${1001 + index}` })),
  );
});

test('every first try at the slow carrier fails and every retry works, however they interleave', async () => {
  const path = `/shipments/${shipments.find(({ carrier }) => carrier === SLOW_CARRIER)?.tracking_number}`;
  const clients = Array.from({ length: 8 }, async () => [
    (await send(path)).status,
    (await send(`${path}?attempt=2`)).status,
  ]);
  expect(await Promise.all(clients)).toEqual(Array(8).fill([503, 200]));
});
